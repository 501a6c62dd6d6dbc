// Keeps a job's outputs from replacing what the user cannot make again.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cutcp/internal/steps.hpp"
#include "cutcp/job.hpp"
#include "cutcp/workload.hpp"
#include "formats/pqr/record.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/line_reader.hpp"
#include "formats/topology/file_kinds.hpp"
#include "support/input_file.hpp"
#include "support/output_file.hpp"

namespace cutcp {
namespace {

// The same for every way to spell a path.
std::filesystem::path identity(const std::string& path) {
  std::error_code error;
  const auto resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  return error ? std::filesystem::path(path) : resolved;
}

bool is_file(const std::string& path) {
  std::error_code absent;
  return path != "-" && std::filesystem::is_regular_file(path, absent);
}

bool is_pipe(const std::string& input) {
  std::error_code absent;
  return input == "-" || (!is_workload(input) && std::filesystem::is_other(input, absent));
}

// An option whose value was forgotten takes the first input in its place.
void refuse_name_of_input(const std::string& output) {
  const std::string extension = input_extension_of(output);
  if (extension.empty()) return;
  throw InputError(fmt::format(
      "'{}' is given as an output, but {} is the extension of an input; is the output's own name "
      "missing?",
      output, extension));
}

enum class Content { atoms, other_text, replaceable };

Content content_of(const std::string& path) try {
  LineReader lines(path);
  std::string_view line;
  if (!lines.next(line)) return Content::replaceable;
  // These start cutcp's own tables, maps, pages and result files.
  for (const char* start : {"frame,point,", "x,potential", "y,potential", "z,potential", "# cutcp",
                            "cutcp", "{", "<", "label,"}) {
    if (line.starts_with(start)) return Content::replaceable;
  }
  constexpr int longest_head = 10'000;
  do {
    AtomRecord record;
    if (kind_of_record(trim(line)) == RecordKind::atom && !parse_atom(line, record)) {
      return Content::atoms;
    }
  } while (lines.number() < longest_head && lines.next(line));
  return Content::other_text;
} catch (const InputError&) {
  return Content::replaceable;  // It is not text, so it is no input that a pipe can bring.
}

// Nothing tells which file a pipe reads from.
void refuse_content_of_input(const std::string& output, bool reads_pipe) {
  const Content content = is_file(output) ? content_of(output) : Content::replaceable;
  if (content == Content::atoms) {
    throw InputError(fmt::format("the output '{}' would replace a file of atoms", output));
  }
  if (content == Content::other_text && reads_pipe) {
    throw InputError(fmt::format(
        "the output '{}' would replace a file that may be the piped input; remove that file first, "
        "or use another name",
        output));
  }
}

}  // namespace

void check_outputs(std::span<const std::string> outputs, std::span<const std::string> inputs) {
  std::set<std::filesystem::path> written;
  for (const std::string& output : outputs) {
    OutputFile::check(output);
    const std::string path = output == "-" ? "/dev/stdout" : output;
    if (!written.insert(identity(path)).second) {
      throw InputError(fmt::format("'{}' is given as an output twice", output));
    }
    if (std::ranges::count(inputs, "-") > 0 && feeds_standard_input(path)) {
      throw InputError(
          fmt::format("the output '{}' would replace the input, which is read from it", output));
    }
  }
  for (const std::string& input : inputs) {
    if (!input.empty() && input != "-" && written.contains(identity(input))) {
      throw InputError(fmt::format("an output would replace the input '{}'", input));
    }
  }
  for (const std::string& output : outputs) {
    refuse_name_of_input(output);
    if (!is_standard_output(output)) {
      refuse_content_of_input(output, std::ranges::any_of(inputs, is_pipe));
    }
  }
}

}  // namespace cutcp
