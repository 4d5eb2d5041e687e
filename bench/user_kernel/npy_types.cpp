#include "user_kernel/npy_types.hpp"

#include <fmt/format.h>

#include <bit>
#include <stdexcept>

#include "model/text.hpp"

namespace clsweep {
namespace {

constexpr uint64_t most_fields = 65'536;

struct Record {
  std::vector<NpyField> fields;
  uint64_t bytes = 0;
};

// Reads lists such as [('a', '<f4'), ('', '|V4'), ('b', [('x', '<i2')], (3,))].
class FieldListReader {
 public:
  explicit FieldListReader(std::string_view& text) : text_(text) {}

  Record list(int depth) {
    if (depth > 32) damaged();
    Record record;
    expect('[');
    while (!take(']')) {
      add_field(record, depth);
      take(',');
    }
    return record;
  }

 private:
  [[noreturn]] static void damaged() { throw std::invalid_argument("has a damaged header"); }

  bool comes(char sign) {
    while (text_.starts_with(' ')) text_.remove_prefix(1);
    return text_.starts_with(sign);
  }

  bool take(char sign) {
    const bool found = comes(sign);
    if (found) text_.remove_prefix(1);
    return found;
  }

  void expect(char sign) {
    if (!take(sign)) damaged();
  }

  std::string quoted() {
    take('u');  // Python 2
    const char quote = take('"') ? '"' : '\'';
    if (quote != '"') expect(quote);
    const std::string word(text_.substr(0, text_.find(quote)));
    text_.remove_prefix(word.size());
    expect(quote);
    return printable(word.substr(0, 200));
  }

  // A title may come first, as in PyOpenCL's vectors.
  std::string field_name() {
    if (!take('(')) return quoted();
    quoted();
    expect(',');
    std::string name = quoted();
    expect(')');
    return name;
  }

  uint64_t element_count() {
    uint64_t count = 1;
    const std::string sides(text_.substr(0, text_.find(')')));
    text_.remove_prefix(sides.size());
    expect(')');
    for (const std::string& side : split(sides)) {
      const auto length = side.empty() ? 1 : to_unsigned(side.substr(0, side.find('L')));
      if (!length) damaged();
      count = std::min(count * std::min(*length, max_record_bytes + 1), max_record_bytes + 1);
    }
    return count;
  }

  void add_field(Record& record, int depth) {
    expect('(');
    const std::string name = field_name();
    expect(',');
    const bool is_nested = comes('[');
    Record element = is_nested ? list(depth + 1) : Record{};
    const std::string code = is_nested ? "" : quoted();
    const bool is_array = take(',') && take('(');
    const uint64_t count = is_array ? element_count() : 1;
    expect(')');
    if (name.empty() && code.starts_with("|V")) {
      element.bytes = std::min(to_unsigned(code.substr(2)).value_or(0), max_record_bytes + 1);  // padding
    } else if (!is_nested) {
      const auto plain = field_of_code(code);
      if (!plain) {
        throw std::invalid_argument(
            fmt::format("has the field {} of the type '{}', which OpenCL lacks", name, code.substr(0, 40)));
      }
      element.bytes = plain->count * size_of(plain->type);
      if (count > 0)
        record.fields.push_back({name, plain->type, plain->count * count, record.bytes, plain->swapped});
    }
    if (record.bytes + count * element.bytes > max_record_bytes ||
        record.fields.size() + count * element.fields.size() > most_fields)
      throw std::invalid_argument(
          fmt::format("has records above the limit of 1 MiB or {} fields", most_fields));
    for (uint64_t k = 0; k < count && !element.fields.empty(); ++k) {
      for (NpyField inner : element.fields) {
        inner.name = is_array ? fmt::format("{}[{}].{}", name, k, inner.name) : name + "." + inner.name;
        inner.offset += record.bytes + k * element.bytes;
        record.fields.push_back(std::move(inner));
      }
    }
    record.bytes += count * element.bytes;
  }

  std::string_view& text_;
};

}  // namespace

std::optional<NpyField> field_of_code(std::string_view code) {
  const uint64_t bytes = code.size() > 2 ? to_unsigned(code.substr(2)).value_or(0) : 0;
  if (bytes == 0) return std::nullopt;
  const bool is_complex = code[1] == 'c';
  // A boolean is a byte that holds 0 or 1.
  const auto type = is_complex ? type_with('f', bytes / 2) : type_with(code[1] == 'b' ? 'u' : code[1], bytes);
  if (!type) return std::nullopt;
  return NpyField{.type = *type,
                  .count = is_complex ? 2U : 1U,
                  .swapped = code[0] == (std::endian::native == std::endian::little ? '>' : '<')};
}

void read_fields(std::string_view& text, NpyHeader& header) {
  Record record = FieldListReader(text).list(0);
  if (record.fields.empty()) throw std::invalid_argument("holds records without fields");
  header.type = Type::u8;
  header.fields = std::move(record.fields);
  header.record_bytes = record.bytes;
}

}  // namespace clsweep
