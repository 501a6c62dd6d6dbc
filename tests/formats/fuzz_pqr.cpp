// Feeds the PQR reader arbitrary bytes. It must refuse them with InputError or give valid atoms.
// docs/formats.md says how to run this.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>

#include "formats/pqr/reader.hpp"
#include "model/valid_atom.hpp"

namespace cutcp {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

std::string file_holding(const std::string& text) {
  static const int descriptor = memfd_create("fuzz", 0);
  require(ftruncate(descriptor, 0) == 0);
  require(pwrite(descriptor, text.data(), text.size(), 0) == std::ssize(text));
  return "/proc/self/fd/" + std::to_string(descriptor);
}

// False at the end of the file, and where it is refused.
bool read_model(PqrReader& reader, Frame& frame) try {
  return reader.read(frame);
} catch (const InputError&) {
  return false;
}

void read_all_models(const std::string& text) {
  PqrOptions options{.assume_pqr = text.size() % 2 == 0, .warn = [](const std::string&) {}};
  if (text.size() % 3 == 0) options.skip_residues = {"HOH", "TIP3"};
  PqrReader reader(file_holding(text), options);
  for (Frame frame; read_model(reader, frame);) {
    require(!frame.atoms.empty() && frame.elements.size() == frame.atoms.size());
    for (const Atom& atom : frame.atoms) require_valid(atom, 0);
  }
}

}  // namespace
}  // namespace cutcp

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  cutcp::read_all_models(text);
  return 0;
}
