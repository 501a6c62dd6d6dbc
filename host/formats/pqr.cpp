#include "cutcp/pqr.hpp"

#include <fmt/core.h>

#include "formats/pqr_reader.hpp"

namespace cutcp {

Frame read_pqr_model(const std::filesystem::path& path, int model, const PqrOptions& options) {
  if (model < 1) throw InputError(fmt::format("`model` must be 1 or more, not {}", model));
  PqrReader reader(path, options);
  Frame frame;
  // Reading on to the end counts the models, and is what checks a gzip file's checksum.
  while (reader.models() + 1 == model ? reader.read(frame) : reader.skip()) {
  }

  const std::string& name = reader.lines().name();
  if (reader.models() < model) {
    throw InputError(fmt::format("{}: there is no `model` {}, as the file holds only {}", name,
                                 model, reader.models()));
  }
  if (reader.models() > 1 && options.warn) {
    options.warn(fmt::format(
        "{}: using model {} of {} models, parted by MODEL or END lines; `model` picks another, "
        "and `cutcp frames` takes them all",
        name, model, reader.models()));
  }
  return frame;
}

Atoms read_pqr(const std::filesystem::path& path, const PqrOptions& options) {
  return read_pqr_model(path, 1, options).atoms;
}

}  // namespace cutcp
