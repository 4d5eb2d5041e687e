// The one table of element types, for the built-in kernels and for users' own.
#pragma once

#include <span>
#include <string>

#include "model/vocabulary.hpp"

namespace clsweep {

enum class Type { i32, f32, f64, f16, i8, i16, i64, u8, u16, u32, u64, bf16, tf32, fp8 };

// The kind of the floats that only matrix units read. No array holds them, and OpenCL C has no name for them.
constexpr char matrix_float = '*';

struct TypeInfo {
  const char* name;
  const char* opencl_name;
  char kind;  // as in NumPy: f for floats, i for signed and u for unsigned integers; or matrix_float
  uint64_t bytes;
};

constexpr std::array<TypeInfo, 14> type_table = {{{"i32", "int", 'i', 4},
                                                  {"f32", "float", 'f', 4},
                                                  {"f64", "double", 'f', 8},
                                                  {"f16", "half", 'f', 2},
                                                  {"i8", "char", 'i', 1},
                                                  {"i16", "short", 'i', 2},
                                                  {"i64", "long", 'i', 8},
                                                  {"u8", "uchar", 'u', 1},
                                                  {"u16", "ushort", 'u', 2},
                                                  {"u32", "uint", 'u', 4},
                                                  {"u64", "ulong", 'u', 8},
                                                  {"bf16", "bfloat16", matrix_float, 2},
                                                  {"tf32", "tensorfloat32", matrix_float, 4},
                                                  {"fp8", "e4m3", matrix_float, 1}}};

constexpr const TypeInfo& info_of(Type type) { return type_table[static_cast<size_t>(type)]; }
constexpr uint64_t size_of(Type type) { return info_of(type).bytes; }
constexpr bool is_float(Type type) { return info_of(type).kind == 'f' || info_of(type).kind == matrix_float; }

constexpr auto names(Type /*tag*/) {
  std::array<const char*, type_table.size()> all{};
  std::transform(type_table.begin(), type_table.end(), all.begin(), [](auto& info) { return info.name; });
  return all;
}

std::optional<Type> type_with(char kind, uint64_t bytes);

// A scalar or vector type of OpenCL C.
struct VectorType {
  Type scalar = Type::f32;
  uint64_t lanes = 1;

  // A vector of 3 takes the room of 4.
  [[nodiscard]] uint64_t stored_lanes() const { return lanes == 3 ? 4 : lanes; }
  [[nodiscard]] uint64_t bytes() const { return stored_lanes() * size_of(scalar); }
};

// For a name such as "uint4". Nothing for any other kind of type.
std::optional<VectorType> vector_type(std::string_view opencl_name);

// Wide enough for every 64-bit integer on x86 and on 64-bit Arm.
using Number = long double;

Number load_number(Type type, std::span<const std::byte> scalars, uint64_t index);
void load_numbers(Type type, std::span<const std::byte> scalars, std::span<Number> out);
void store_number(Type type, std::span<std::byte> scalars, uint64_t index, Number value);

// Whether storing the value loses no more than a float's rounding.
bool fits(Type type, Number value);

// The shortest text that stands for exactly this value of the type.
std::string number_text(Type type, Number value);

}  // namespace clsweep
