// The contents of structs, laid out as the device has them. Their Numbers and Generators count bytes.
#pragma once

#include "user_kernel/npy.hpp"
#include "user_kernel/values.hpp"

namespace clsweep {

// The file's records, field by field in the members' places. Throws a UsageError that names the field if one
// finds no member, or has a value that the member cannot hold.
Numbers records_from(const NpyFile& file, const Parameter& parameter);

// One struct, from "{1.5,2,size}" or from one value for all members.
std::vector<std::byte> struct_from(const GivenValue& given, const Parameter& parameter);

// Structs whose members are drawn from the fill for their type. They repeat after `period` structs, unless
// that is 0.
Fill drawn_structs(const Parameter& parameter, uint64_t period, const std::function<Fill(Type)>& fill_for);

// Stands for the members' names, types and places.
std::string layout_text(const Parameter& parameter);

}  // namespace clsweep
