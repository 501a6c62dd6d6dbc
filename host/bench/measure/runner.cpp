// The parent sends a request. The child sends warnings and progress, each report of progress with
// the row's result so far, and then an answer or an error. A message is its length, then its
// values.
#include "bench/measure/runner.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstring>
#include <type_traits>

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
  auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u] = device;
  io(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u);
}

void fields(auto& io, SolverOptions& solver) {
  auto& [a, b, c, d, e, f, g, h, i] = solver;
  io(a, b, c, d, e, f, g, h, i);
}

void fields(auto& io, RowTask& row) {
  auto& [a, b, c, d, e, f] = row;
  io(a, b, c, d, e, f);
}

// The record travels in the row's result.
void fields(auto& io, Workload& workload) {
  auto& [atoms, lattice, settings, record] = workload;
  io(atoms, lattice, settings);
}

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

template <class T>
concept List = requires(T list) {
  list.resize(0);
};

class Packer {
 public:
  void operator()(auto&... values) { (put(values), ...); }

  std::string bytes;

 private:
  template <class T>
  void put(T& value) {
    if constexpr (Plain<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (List<T>) {
      std::size_t count = value.size();
      put(count);
      for (auto& item : value) put(item);
    } else {
      fields(*this, value);
    }
  }
  void put(std::filesystem::path& path) { put_copy(path.native()); }
  void put(Result& result) { put_copy(to_json({.results = {result}})); }
  void put(KernelParameters& parameters) {
    put_copy(parameters.size());
    for (auto& [name, value] : parameters) {
      put_copy(name);
      put(value);
    }
  }
  void put_copy(auto value) { put(value); }
};

std::string pack(auto... values) {
  Packer packer;
  packer(values...);
  return std::move(packer.bytes);
}

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  void require(std::size_t bytes) const {
    if (bytes > rest_.size()) throw SystemError("a message between the processes is damaged");
  }

  template <class T>
  void get(T& value) {
    if constexpr (Plain<T>) {
      require(sizeof value);
      std::memcpy(&value, rest_.data(), sizeof value);
      rest_.remove_prefix(sizeof value);
    } else if constexpr (List<T>) {
      const auto count = next<std::size_t>();
      require(count);
      value.resize(count);
      for (auto& item : value) get(item);
    } else {
      fields(*this, value);
    }
  }
  void get(std::filesystem::path& path) { path = next<std::filesystem::path::string_type>(); }
  void get(Result& result) { result = parse_report(next<std::string>(), "a row").results.at(0); }
  void get(KernelParameters& parameters) {
    for (auto count = next<std::size_t>(); count > 0; --count) {
      const auto name = next<std::string>();
      parameters[name] = next<int>();
    }
  }

  std::string_view rest_;
};

bool send(const Pipe& pipe, const std::string& message) {
  return pipe.write(pack(message.size())) && pipe.write(message);
}

// Puts whole messages together from a pipe's bytes.
class Inbox {
 public:
  explicit Inbox(const Pipe& pipe) : pipe_(pipe) {}

  /// Absent if the pipe is closed. `meanwhile` is called often, and may throw.
  std::optional<std::string> receive(const std::function<void()>& meanwhile) {
    const std::optional<std::string> length = take(sizeof(std::size_t), meanwhile);
    return length ? take(Unpacker(*length).next<std::size_t>(), meanwhile) : std::nullopt;
  }

 private:
  std::optional<std::string> take(std::size_t count, const std::function<void()>& meanwhile) {
    while (buffer_.size() < count) {
      meanwhile();
      const std::optional<std::string> bytes = pipe_.read(polling_seconds);
      if (!bytes) return std::nullopt;
      buffer_ += *bytes;
    }
    std::string taken = buffer_.substr(0, count);
    buffer_.erase(0, count);
    return taken;
  }

  const Pipe& pipe_;
  std::string buffer_;
};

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

std::string answer(Unpacker request, const Pipe& pipe) {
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
  Inbox inbox(pipe);
  while (const std::optional<std::string> request = inbox.receive([] {})) {
    try {
      send(pipe, pack(Reply::answer, answer(Unpacker(*request), pipe)));
    } catch (const InputError& error) {
      send(pipe, pack(Reply::input_error, std::string(error.what())));
    } catch (const std::exception& error) {
      send(pipe, pack(Reply::system_error, std::string(error.what())));
    }
  }
}

Runner::Runner(const BenchmarkJob& job, const Callbacks& callbacks)
    : job_(job), callbacks_(callbacks) {}

std::vector<Device> Runner::select(const std::string& selection, const Cluster& cluster) {
  if (job_.server_command.empty()) return select_here(selection, cluster, callbacks_);
  Result unused;
  const std::string bytes =
      ask(pack(Request::select, selection, cluster.size, cluster.rank_on_node), unused);
  return Unpacker(bytes).next<std::vector<Device>>();
}

void Runner::run(const Workload& workload, const RowTask& row, Result& result) {
  if (job_.server_command.empty()) return run_row(workload, row, callbacks_, result);
  record_failure(result, [&] {
    const std::string bytes = ask(pack(Request::run, workload, row, result), result);
    result = Unpacker(bytes).next<Result>();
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
  Inbox inbox(child_->pipe());
  while (const std::optional<std::string> message = inbox.receive(keep_watch)) {
    Unpacker reply(*message);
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
