// A file that appears whole or not at all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace cutcp {

/// The bytes go to a file without a name, which commit() renames over `path`. Until then an older
/// file is untouched, and the kernel discards the new one however the process ends. File systems
/// without unnamed files get a hidden one, which only a signal leaves behind. Windows gets one that
/// is marked for deletion.
///
/// Symbolic links are followed. Devices, pipes and "-", which is standard output, are written in
/// place.
/// Nothing is buffered, so write large pieces. A failed write throws SystemError.
class OutputFile {
 public:
  /// Throws InputError if the path cannot be written.
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&& other) noexcept;

  /// Throws as the constructor would, but does not open a pipe, whose reader would see it end.
  static void check(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }

  /// Throws InputError if the file system has less room than this.
  void require_room(double bytes) const;

  void write(std::string_view text);
  void write(std::span<const std::byte> bytes);

  /// Whether write_at() works, which it does not on a pipe.
  bool can_seek() const;
  /// Replaces bytes that were written before.
  void write_at(std::int64_t offset, std::span<const std::byte> bytes);

  /// Gives the file its name, and the permissions of the file it replaces. Call it once.
  void commit();

 private:
  void open_in_place();
  void open_beside_target();

  std::filesystem::path path_;    ///< as the user gave it
  std::filesystem::path target_;  ///< what commit() replaces; empty when writing in place
  std::filesystem::path hidden_;  ///< the file's name until then, if it has one
  int descriptor_ = -1;
};

/// Whether this is "-", or the system's own name for standard output.
bool is_standard_output(const std::filesystem::path& path);

/// Writes a whole file.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace cutcp
