#include "bench/measure/tuning_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "bench/measure/provenance.hpp"
#include "solver/kernel_shape.hpp"
#include "support/host.hpp"
#include "support/text.hpp"

namespace cutcp::bench {
namespace {

using Json = nlohmann::json;

constexpr int schema = 1;

std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json key_of(const Device& device, const SolverOptions& options) {
  return {{"device", device.name},
          {"platform", device.platform},
          {"driver", device.driver},
          {"kernel", to_string(resolve(options.kernel, device))},
          {"source_hash", source_hash(device, options)},
          {"precision", options.precision == Precision::float32 ? "single" : "double"},
          {"portable", options.portable}};
}

std::filesystem::path cache_folder() {
  const std::filesystem::path folder = user_cache_folder();
  return folder.empty() ? folder : folder / "cutcp";
}

KernelParameters read_parameters(std::istream& file, const Device& device,
                                 const SolverOptions& options) {
  const Json json = Json::parse(file);
  if (json.at("schema") != schema) throw InputError("its schema is not this release's");
  auto parameters = json.at("parameters").get<KernelParameters>();
  const std::vector<KernelShape> shapes =
      possible_shapes(resolve(options.kernel, device), device, options.precision, parameters);
  if (std::ranges::count(shapes, parameters, &KernelShape::parameters) == 0) {
    throw InputError("its parameters do not fit the device");
  }
  return parameters;
}

}  // namespace

std::filesystem::path tuning_path(const Device& device, const SolverOptions& options) {
  const std::filesystem::path folder = cache_folder();
  if (folder.empty()) throw InputError("neither XDG_CACHE_HOME nor HOME is set");
  return folder / fmt::format("tuning-{}.json", fingerprint(text_of(key_of(device, options))));
}

std::string tuning_text(const Device& device, const SolverOptions& options) {
  return text_of(
      {{"schema", schema}, {"key", key_of(device, options)}, {"parameters", options.parameters}});
}

std::optional<KernelParameters> load_tuning(const Device& device, const SolverOptions& options,
                                            const WarningHandler& warn) {
  if (cache_folder().empty()) return {};
  const std::filesystem::path path = tuning_path(device, options);
  std::ifstream file(path);
  if (!file) return {};
  try {
    return read_parameters(file, device, options);
  } catch (const std::exception& error) {
    if (warn) {
      warn(fmt::format("ignoring the tuning file '{}', which `cutcp tune` will replace: {}",
                       path.string(), error.what()));
    }
    return {};
  }
}

}  // namespace cutcp::bench
