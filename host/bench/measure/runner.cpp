// The parent sends a request. The child sends warnings and progress, each report of progress with
// the row's result so far, and then an answer or an error. A message is its length, then a JSON
// object in binary form (CBOR), which also holds infinities and any bytes.
#include "bench/measure/runner.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "cutcp/internal/warnings.hpp"
#include "jobs/setup.hpp"
#include "support/callbacks.hpp"
#include "support/stopwatch.hpp"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

template <>
struct nlohmann::adl_serializer<cutcp::Atoms> {
  static void to_json(json& out, const cutcp::Atoms& atoms) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(atoms.data());
    out = json::binary({bytes, bytes + std::span(atoms).size_bytes()});
  }
  static void from_json(const json& in, cutcp::Atoms& atoms) {
    atoms.resize(in.get_binary().size() / sizeof(cutcp::Atom));
    std::ranges::copy(in.get_binary(), reinterpret_cast<std::uint8_t*>(atoms.data()));
  }
};

namespace cutcp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, index, platform_index, name, vendor, platform, driver,
                                   type, shares_host_memory, has_float64, compute_units, clock_mhz,
                                   max_work_group, memory_bytes, max_buffer_bytes,
                                   local_memory_bytes, board_name, pci_address, uuid, version,
                                   extensions, too_old, environment, usable_cores)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SolverOptions, kernel, precision, portable, work_group,
                                   device_memory, parameters, build_options, kernel_folder, poison)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lattice, origin, counts, spacing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cell, edges)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Solvation, solute_dielectric, probe_radius, ion_radius, smooth,
                                   linear, temperature)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, cutoff, exclusion, potential, tolerance, debye_length,
                                   cell, smear, dielectric, solvation)

}  // namespace cutcp

namespace cutcp::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Schedule, warmup, repeats, time, coverage, seed, sustain, smoke)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowTask, device, solver, schedule, probes_limit,
                                   takes_part_if_slow, dump_folder, cold_compile)
// The record travels in the row's result.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Workload, atoms, lattice, settings, precision, is_field,
                                   suite_test)

namespace {

using Json = nlohmann::json;

constexpr double polling_seconds = 0.05;

std::string file_of(const Result& result) {
  return to_json({.results = {result}});
}

Result result_in(const Json& message) {
  return parse_report(message.at("result").get<std::string>(), "a row").results.at(0);
}

void send(const Pipe& pipe, const Json& message) {
  std::string bytes;
  Json::to_cbor(message, bytes);
  if (pipe.write(fmt::format("{}\n", bytes.size()))) pipe.write(bytes);
}

// The next whole message, or nothing if the pipe is closed. `buffer` keeps the bytes that follow
// it. `meanwhile` is called often, and may throw.
std::optional<Json> receive(const Pipe& pipe, std::string& buffer, const auto& meanwhile) {
  for (;;) {
    const std::size_t start = buffer.find('\n') + 1;
    const std::size_t length = std::strtoull(buffer.c_str(), nullptr, 10);
    if (start > 0 && buffer.size() - start >= length) {
      Json message = Json::from_cbor(std::string_view(buffer).substr(start, length), true, false);
      if (!message.is_object()) throw SystemError("a message between the processes is damaged");
      buffer.erase(0, start + length);
      return message;
    }
    meanwhile();
    const std::optional<std::string> bytes = pipe.read(polling_seconds);
    if (!bytes) return std::nullopt;
    buffer += *bytes;
  }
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

Json answer(const Json& request, const Pipe& pipe, SharedReference& reference) {
  Result result;
  const Callbacks callbacks{.warn =
                                [&](const std::string& text) {
                                  send(pipe, {{"warning", text}});
                                },
                            .progress =
                                [&](const Progress& step) {
                                  send(pipe, {{"step", step.what}, {"result", file_of(result)}});
                                }};
  if (request.contains("selection")) {
    const Cluster cluster{.size = request.at("ranks"), .rank_on_node = request.at("rank_on_node")};
    return {{"devices", select_here(request.at("selection"), cluster, callbacks)}};
  }
  auto workload = request.at("workload").get<Workload>();
  const auto row = request.at("row").get<RowTask>();
  result = result_in(request);
  workload.record = result.workload;
  require_same(row.device);
  run_row(workload, row, reference, callbacks, result);
  std::fflush(stdout);  // What a kernel printed comes before the parent's table.
  return {{"result", file_of(result)}};
}

}  // namespace

void serve_benchmark() {
  const Pipe pipe = pipe_to_parent();
  std::string buffer;
  SharedReference reference;
  while (const std::optional<Json> request = receive(pipe, buffer, [] {})) {
    try {
      send(pipe, {{"answer", answer(*request, pipe, reference)}});
    } catch (const InputError& error) {
      send(pipe, {{"input_error", error.what()}});
    } catch (const std::exception& error) {
      send(pipe, {{"system_error", error.what()}});
    }
  }
}

std::vector<Device> Runner::select(const std::string& selection, const Cluster& cluster) {
  if (job_.server_command.empty()) return select_here(selection, cluster, callbacks_);
  Result unused;
  const Json request{
      {"selection", selection}, {"ranks", cluster.size}, {"rank_on_node", cluster.rank_on_node}};
  return ask(request, unused).at("devices").get<std::vector<Device>>();
}

void Runner::run(const Workload& workload, const RowTask& row, Result& result) {
  if (job_.server_command.empty()) return run_row(workload, row, reference_, callbacks_, result);
  record_failure(result, [&] {
    result =
        result_in(ask({{"workload", workload}, {"row", row}, {"result", file_of(result)}}, result));
  });
}

Json Runner::ask(const Json& request, Result& result) {
  if (!child_) child_ = std::make_unique<ChildProcess>(job_.server_command);
  try {
    return follow(request, result);
  } catch (...) {
    child_->stop(0);
    child_.reset();
    throw;
  }
}

Json Runner::follow(const Json& request, Result& result) {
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
    if (message->contains("answer")) return message->at("answer");
    if (message->contains("input_error")) throw InputError(message->value("input_error", ""));
    if (message->contains("system_error")) throw SystemError(message->value("system_error", ""));
    warn(callbacks_, message->value("warning", ""));
    if (!message->contains("step")) continue;
    result = result_in(*message);
    if (result.sustained) stopwatch = {};
    step = message->value("step", "");
    advance(callbacks_, {step});
  }
  throw SystemError(fmt::format("the process crashed ({}) while {}",
                                child_->stop(ChildProcess::patience_seconds), step));
}

}  // namespace cutcp::bench
