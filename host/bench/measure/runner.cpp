// The parent sends a request. The child sends warnings and progress, each report of progress with
// the row's result so far, and then an answer or an error. A message is its length, then its
// values.
#include "bench/measure/runner.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <type_traits>

#include "bench/records/statistics.hpp"
#include "jobs/setup.hpp"
#include "support/callbacks.hpp"
#include "support/stopwatch.hpp"

namespace cutcp::bench {
namespace {

constexpr double polling_seconds = 0.05;

enum class Request { select, run };
enum class Reply { warning, progress, answer, input_error, system_error };

// These serve both packing and unpacking. A binding stops compiling when its struct gains a field,
// so that none is lost on the way.
void fields(auto& io, Device& device) {
  auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v] = device;
  io(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v);
}

void fields(auto& io, SolverOptions& solver) {
  auto& [a, b, c, d, e, f, g, h, i] = solver;
  io(a, b, c, d, e, f, g, h, i);
}

void fields(auto& io, RowTask& row) {
  auto& [a, b, c, d, e, f, g] = row;
  io(a, b, c, d, e, f, g);
}

// The record travels in the row's result.
void fields(auto& io, Workload& workload) {
  auto& [atoms, lattice, settings, record] = workload;
  io(atoms, lattice, settings);
}

// These travel in another form.
void fields(auto& io, std::filesystem::path& path) {
  auto text = path.native();
  io(text);
  path = text;
}

template <class T>
void fields(auto& io, std::map<std::string, T>& map) {
  std::vector<std::string> names = collect(map, [](const auto& item) { return item.first; });
  io(names);
  for (const std::string& name : names) io(map[name]);
}

// Values as bytes. One function packs and unpacks, so the two cannot disagree.
class Message {
 public:
  Message() = default;
  explicit Message(std::string_view received) : unread_(received) {}

  void operator()(auto&... values) { (transfer(values), ...); }

  template <class T>
  T next() {
    T value{};
    transfer(value);
    return value;
  }

  std::string bytes;

 private:
  void require(std::size_t count) const {
    if (unread_ && count > unread_->size())
      throw SystemError("a message between the processes is damaged");
  }

  void transfer_bytes(char* value, std::size_t count) {
    require(count);
    if (unread_) {
      unread_->remove_prefix(unread_->copy(value, count));
    } else {
      bytes.append(value, count);
    }
  }

  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      transfer_bytes(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (requires { value.resize(0); }) {
      std::size_t count = value.size();
      transfer(count);
      require(count);
      value.resize(count);
      for (auto& item : value) transfer(item);
    } else {
      fields(*this, value);
    }
  }

  void transfer(Result& result) {
    std::string file = unread_ ? "" : to_json({.results = {result}});
    transfer(file);
    if (unread_) result = parse_report(file, "a row").results.at(0);
  }

  std::optional<std::string_view> unread_;  // absent while packing
};

std::string pack(auto... values) {
  Message message;
  message(values...);
  return std::move(message.bytes);
}

void send(const Pipe& pipe, const std::string& message) {
  if (pipe.write(pack(message.size()))) pipe.write(message);
}

// The next whole message, or nothing if the pipe is closed. `buffer` keeps the bytes that follow
// it. `meanwhile` is called often, and may throw.
std::optional<std::string> receive(const Pipe& pipe, std::string& buffer, const auto& meanwhile) {
  constexpr std::size_t start = sizeof(std::size_t);
  const auto length = [&] { return Message(buffer).next<std::size_t>(); };
  while (buffer.size() < start || buffer.size() - start < length()) {
    meanwhile();
    const std::optional<std::string> bytes = pipe.read(polling_seconds);
    if (!bytes) return std::nullopt;
    buffer += *bytes;
  }
  std::string message = buffer.substr(start, length());
  buffer.erase(0, start + length());
  return message;
}

std::vector<Device> select_here(const std::string& selection, const Cluster& cluster,
                                const Callbacks& callbacks) {
  std::vector<Device> selected = select_devices(selection, cluster);
  for (const std::string& message : broken_platforms()) warn(callbacks, message);
  return selected;
}

// A crash can take a device off the list, and the next one then has its index.
void require_same(const Device& device) {
  if (device.index < 0) return;
  const std::vector<Device>& now = devices();
  if (device.index < std::ssize(now) && now[device.index].name == device.name &&
      now[device.index].pci_address == device.pci_address) {
    return;
  }
  throw SystemError("the driver no longer lists this device");
}

std::string answer(Message request, const Pipe& pipe) {
  Result result;
  const Callbacks callbacks{
      .warn = [&](const std::string& text) { send(pipe, pack(Reply::warning, text)); },
      .progress =
          [&](const Progress& step) { send(pipe, pack(Reply::progress, step.what, result)); }};
  if (request.next<Request>() == Request::select) {
    std::string selection;
    Cluster cluster;
    request(selection, cluster.size, cluster.rank_on_node);
    return pack(select_here(selection, cluster, callbacks));
  }
  Workload workload;
  RowTask row;
  request(workload, row, result);
  workload.record = result.workload;
  require_same(row.device);
  run_row(workload, row, callbacks, result);
  std::fflush(stdout);  // What a kernel printed comes before the parent's table.
  return pack(result);
}

}  // namespace

void serve_benchmark() {
  const Pipe pipe = pipe_to_parent();
  std::string buffer;
  while (const std::optional<std::string> request = receive(pipe, buffer, [] {})) {
    try {
      send(pipe, pack(Reply::answer, answer(Message(*request), pipe)));
    } catch (const InputError& error) {
      send(pipe, pack(Reply::input_error, std::string(error.what())));
    } catch (const std::exception& error) {
      send(pipe, pack(Reply::system_error, std::string(error.what())));
    }
  }
}

std::vector<Device> Runner::select(const std::string& selection, const Cluster& cluster) {
  if (job_.server_command.empty()) return select_here(selection, cluster, callbacks_);
  Result unused;
  const std::string request = pack(Request::select, selection, cluster.size, cluster.rank_on_node);
  return Message(ask(request, unused)).next<std::vector<Device>>();
}

void Runner::run(const Workload& workload, const RowTask& row, Result& result) {
  if (job_.server_command.empty()) return run_row(workload, row, callbacks_, result);
  record_failure(result, [&] {
    result = Message(ask(pack(Request::run, workload, row, result), result)).next<Result>();
  });
}

std::string Runner::ask(const std::string& request, Result& result) {
  if (!child_) child_ = std::make_unique<ChildProcess>(job_.server_command);
  try {
    return follow(request, result);
  } catch (...) {
    child_->stop(0);
    child_.reset();
    throw;
  }
}

std::string Runner::follow(const std::string& request, Result& result) {
  std::string step = "starting the driver";
  Stopwatch stopwatch;
  const auto keep_watch = [&] {
    stop_if_cancelled(callbacks_);
    if (!job_.timeout || stopwatch.seconds() <= *job_.timeout) return;
    throw SystemError(
        fmt::format("timed out after {} s (`timeout`) while {}", *job_.timeout, step));
  };
  send(child_->pipe(), request);
  std::string buffer;
  while (const auto message = receive(child_->pipe(), buffer, keep_watch)) {
    Message reply(*message);
    const auto kind = reply.next<Reply>();
    auto text = reply.next<std::string>();
    if (kind == Reply::answer) return text;
    if (kind == Reply::input_error) throw InputError(text);
    if (kind == Reply::system_error) throw SystemError(text);
    if (kind == Reply::warning) warn(callbacks_, text);
    if (kind != Reply::progress) continue;
    result = reply.next<Result>();
    if (result.sustained) stopwatch = {};
    step = text;
    advance(callbacks_, {step});
  }
  throw SystemError(fmt::format("the process crashed ({}) while {}",
                                child_->stop(ChildProcess::patience_seconds), step));
}

}  // namespace cutcp::bench
