// NumPy's .npy format, versions 1 to 3, in either byte order and either memory order, and raw files.
#pragma once

#include <string_view>

#include "model/extent.hpp"
#include "user_kernel/numbers.hpp"

namespace clsweep {

constexpr uint64_t max_buffer_bytes = 2 * GiB;

constexpr uint64_t max_record_bytes = MiB;

// A number in each record of a structured array, or an array of them.
struct NpyField {
  std::string name;  // with the way to it through inner records, as in "corners[2].x"
  Type type = Type::f32;
  uint64_t count = 1;
  uint64_t offset = 0;
  bool swapped = false;
};

struct NpyHeader {
  Type type = Type::f32;
  bool is_complex = false;  // each element is two scalars of `type`
  Extent shape;
  bool swapped = false;  // the bytes are not in this machine's order
  bool fortran = false;
  bool is_raw = false;  // the file has no header, and holds what the buffer does
  uint64_t data_offset = 0;

  // Of a structured array, whose scalars are its bytes.
  std::vector<NpyField> fields;
  uint64_t record_bytes = 0;

  [[nodiscard]] uint64_t parts() const { return record_bytes > 0 ? record_bytes : is_complex ? 2 : 1; }
  [[nodiscard]] uint64_t scalars() const { return count_of(shape) * parts(); }
};

// `head` is the start of a file of `file_bytes`. Throws a UsageError that starts with `file_name`.
NpyHeader parse_npy_header(std::string_view head, uint64_t file_bytes, std::string_view file_name);

// Whether it is NAME.bin or raw:PATH.
bool is_raw_name(std::string_view name);

struct NpyFile {
  // Reads only the header. A raw file is taken to hold `raw_type`. Throws a UsageError.
  explicit NpyFile(const std::string& name, Type raw_type = Type::u8);

  // The numbers as a buffer of `format` holds them: converted to its type, and with rows of three padded.
  [[nodiscard]] Numbers as(const VectorType& format) const;

  // Throws a UsageError unless they make whole vectors, and each fits the type.
  void require_fit(const VectorType& format) const;

  // Without the axis that the vectors' lanes take up. Nothing if they do not fit the rows.
  [[nodiscard]] std::optional<Extent> shape_in(const VectorType& format) const;

  std::string path;
  NpyHeader header;
  Numbers numbers;  // in C order: the last axis varies fastest

 private:
  [[nodiscard]] uint64_t lanes_in_file(const VectorType& format) const;
};

}  // namespace clsweep
