// Reading numbers from a file that may be damaged. No read can pass the end of the file.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace cutcp {

/// Compilers make one instruction of this.
template <class Bits>
Bits reversed_bytes(Bits bits) {
  return [&]<std::size_t... n>(std::index_sequence<n...>) {
    return Bits{(((bits >> 8 * n & 0xff) << 8 * (sizeof bits - 1 - n)) | ...)};
  }
  (std::make_index_sequence<sizeof bits>());
}

/// The number of 4 or 8 bytes that starts at `bytes`.
template <class Number>
Number load_number(const char* bytes, std::endian order) {
  std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t> bits = 0;
  std::memcpy(&bits, bytes, sizeof bits);
  return std::bit_cast<Number>(order == std::endian::native ? bits : reversed_bytes(bits));
}

/// A view of floats or doubles as they lie in a file.
struct StoredReals {
  const char* bytes;
  std::int64_t width;  ///< 4 or 8
  std::endian order;

  /// GCC would call this for each number, and take twice as long to decode a frame.
  [[gnu::always_inline]] double operator[](std::size_t i) const {
    return width == 4 ? load_number<float>(bytes + 4 * i, order)
                      : load_number<double>(bytes + 8 * i, order);
  }
};

/// Throws InputError, "the file is cut short", for any bytes that it does not have.
class BinaryFile {
 public:
  /// A file named .gz is unpacked into memory.
  explicit BinaryFile(const std::filesystem::path& path);

  std::int64_t size() const { return size_; }
  std::int64_t position() const { return position_; }
  void seek(std::int64_t position);
  void skip(std::int64_t bytes);

  /// This view, and that of reals(), is valid until the next read.
  std::string_view bytes(std::int64_t count);
  StoredReals reals(std::int64_t count, std::int64_t width) {
    return {bytes(count * width).data(), width, order};
  }
  template <class Number = std::int32_t>
  Number read() {
    return load_number<Number>(bytes(sizeof(Number)).data(), order);
  }
  /// A signed integer of 4 or 8 bytes.
  std::int64_t read_integer(std::int64_t width) {
    return width == 4 ? read<std::int32_t>() : read<std::int64_t>();
  }

  std::endian order = std::endian::big;

 private:
  std::unique_ptr<std::istream> stream_;
  std::int64_t size_ = 0;
  std::int64_t position_ = 0;
  /// Seeking empties the stream's buffer, so it waits for a read.
  std::int64_t stream_position_ = 0;
  std::string buffer_;
};

/// XTC, TRR and NetCDF fill up strings and arrays to a multiple of 4 bytes.
constexpr std::int64_t padded_to_words(std::int64_t bytes) {
  return (bytes + 3) / 4 * 4;
}

}  // namespace cutcp
