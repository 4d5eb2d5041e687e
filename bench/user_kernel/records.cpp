#include "user_kernel/records.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/errors.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

// Writes whole structs, from the one with the number `first` on, over zeros.
using StructWriter = std::function<void(std::span<std::byte> structs, uint64_t first)>;

Generator bytes_of_structs(uint64_t struct_bytes, StructWriter write) {
  return [struct_bytes, write = std::move(write)](void* out, uint64_t first, uint64_t count) {
    const uint64_t skipped = first % struct_bytes;
    std::vector<std::byte> structs(ceil_div(skipped + count, struct_bytes) * struct_bytes);
    write(structs, first / struct_bytes);
    std::copy_n(structs.begin() + static_cast<ptrdiff_t>(skipped), count, static_cast<std::byte*>(out));
  };
}

uint64_t scalars_in(const Parameter& parameter) {
  uint64_t count = 0;
  for (const Member& member : parameter.members) count += member.scalars();
  return count;
}

template <class Named>
std::string names_text(const std::vector<Named>& all) {
  constexpr size_t most = 12;
  std::string text;
  for (size_t k = 0; k < std::min(all.size(), most); ++k) text += (k > 0 ? ", " : "") + all[k].name;
  return all.size() > most ? fmt::format("{} and {} more", text, all.size() - most) : text;
}

// One scalar's way from a record of the file to a struct.
struct Move {
  NpyField from;
  Type type = Type::f32;
  uint64_t offset = 0;

  [[nodiscard]] Number value_in(std::span<const std::byte> record) const {
    std::array<std::byte, sizeof(uint64_t)> bytes{};
    const auto stored = record.subspan(from.offset, size_of(from.type));
    from.swapped ? std::reverse_copy(stored.begin(), stored.end(), bytes.begin())
                 : std::copy(stored.begin(), stored.end(), bytes.begin());
    return load_number(from.type, bytes, 0);
  }
};

// The fields of each member. A vector may have several, as in PyOpenCL.
std::vector<std::vector<NpyField>> matched_fields(const std::string& path,
                                                  const std::vector<NpyField>& fields,
                                                  const Parameter& parameter) {
  const std::vector<Member>& members = parameter.members;
  std::map<std::string, size_t> places;
  for (size_t k = 0; k < members.size(); ++k) places[members[k].name] = k;
  std::vector<std::vector<NpyField>> matched(members.size());
  std::optional<std::string> stray;
  bool in_order = fields.size() == members.size();
  for (size_t k = 0; k < fields.size(); ++k) {
    const std::string& name = fields[k].name;
    std::string outer = name.substr(0, name.rfind('.'));
    if (outer.ends_with(']')) outer.erase(std::min(outer.rfind('['), outer.size()));
    const auto place = places.find(places.contains(name) ? name : outer);
    if (place == places.end()) {
      stray = stray.value_or(name);
      continue;
    }
    matched[place->second].push_back(fields[k]);
    in_order &= place->second == k;
  }
  const auto lacking =
      std::find_if(matched.begin(), matched.end(), [](auto& found) { return found.empty(); });
  if (!stray && lacking == matched.end()) return matched;
  if (!in_order) {
    throw UsageError(fmt::format(
        "'{}' has {}. Its fields are {}, and the members of {} are {}; give the fields those names", path,
        stray ? fmt::format("the field {}, which is no member", *stray)
              : "no field " + members[static_cast<size_t>(lacking - matched.begin())].name,
        names_text(fields), parameter.type, names_text(members)));
  }
  for (size_t k = 0; k < fields.size(); ++k) matched[k] = {fields[k]};
  return matched;
}

// The last axis of a plain array runs through the members.
std::vector<NpyField> fields_of_rows(const NpyFile& file, const Parameter& parameter) {
  const NpyHeader& header = file.header;
  const uint64_t scalars = scalars_in(parameter);
  const uint64_t row = (header.shape.empty() ? 1 : header.shape.back()) * header.parts();
  if (scalars != header.parts() && scalars != row) {
    throw UsageError(
        fmt::format("'{}' has neither named fields nor rows of {} values; save a structured array "
                    "with the members of {}: {}",
                    file.path, scalars, parameter.type, names_text(parameter.members)));
  }
  std::vector<NpyField> fields;
  uint64_t offset = 0;
  for (const Member& member : parameter.members) {
    fields.push_back({member.name, header.type, member.scalars(), offset});
    offset += member.scalars() * size_of(header.type);
  }
  return fields;
}

std::vector<Move> moves_for(const NpyFile& file, const Parameter& parameter) {
  const auto matched = matched_fields(
      file.path, file.header.fields.empty() ? fields_of_rows(file, parameter) : file.header.fields,
      parameter);
  std::vector<Move> moves;
  for (size_t k = 0; k < matched.size(); ++k) {
    const Member& member = parameter.members[k];
    std::vector<NpyField> scalars;
    for (NpyField field : matched[k]) {
      for (uint64_t left = field.count; left > 0; --left, field.offset += size_of(field.type))
        scalars.push_back(field);
    }
    const uint64_t lanes = scalars.size() == member.scalars() ? member.lanes : member.format().stored_lanes();
    if (scalars.size() != member.count * lanes) {
      throw UsageError(fmt::format(
          "'{}' has {} values in the field {}, but the member {} of {} has {}; give the field that shape",
          file.path, scalars.size(), matched[k][0].name, member.name, parameter.type, member.scalars()));
    }
    for (uint64_t s = 0; s < member.scalars(); ++s)
      moves.push_back(
          {scalars[s / member.lanes * lanes + s % member.lanes], member.type, member.offset_of(s)});
  }
  return moves;
}

void add_values(const std::string& text, const std::string& type, std::vector<std::string>& values) {
  const std::vector<std::string> items = lane_texts(text, type);
  for (const std::string& item : items) {
    const std::string cast = item.starts_with('(') ? item.substr(1, item.find(')') - 1) : "";
    const bool is_list = item.starts_with('{') || item.starts_with('[') || lane_texts(item, cast).size() > 1;
    is_list&& item != text ? add_values(item, cast, values) : values.push_back(item);
  }
}

}  // namespace

Numbers records_from(const NpyFile& file, const Parameter& parameter) {
  const uint64_t struct_bytes = parameter.struct_bytes;
  const Numbers& stored = file.numbers;
  if (file.header.is_raw) {
    if (stored.count % struct_bytes == 0) return stored;
    throw UsageError(
        fmt::format("'{}' has {} bytes, but one {} takes {} on the device; save a structured array as .npy",
                    file.path, stored.count, parameter.type, struct_bytes));
  }
  const auto moves = std::make_shared<const std::vector<Move>>(moves_for(file, parameter));
  const uint64_t parts = file.header.fields.empty() ? scalars_in(parameter) : file.header.record_bytes;
  const auto repack = [=, path = file.path](std::span<std::byte> structs, uint64_t first) {
    const uint64_t count = structs.size() / struct_bytes;
    const uint64_t record_bytes = parts * size_of(stored.format.scalar);
    std::vector<std::byte> records(count * record_bytes);
    stored.read(records.data(), first * parts, count * parts);
    for (uint64_t k = 0; k < count; ++k) {
      for (const Move& move : *moves) {
        const Number value = move.value_in(std::span(records).subspan(k * record_bytes));
        if (move.from.type != move.type && !fits(move.type, value)) {
          throw UsageError(fmt::format(
              "'{}' holds {} in the field {} at index {}, which the member's type, {}, cannot hold", path,
              static_cast<double>(value), move.from.name, first + k, info_of(move.type).opencl_name));
        }
        store_number(move.type, structs.subspan(k * struct_bytes + move.offset), 0, value);
      }
    }
  };
  const uint64_t count = stored.count / parts;
  const bool converts =
      std::any_of(moves->begin(), moves->end(), [](auto& move) { return move.from.type != move.type; });
  // A value that does not fit must show now, and not in the middle of a run.
  std::vector<std::byte> tried;
  for (uint64_t first = 0, step = ceil_div(MiB, struct_bytes); converts && first < count; first += step) {
    tried.resize(std::min(step, count - first) * struct_bytes);
    repack(tried, first);
  }
  return {{Type::u8}, count * struct_bytes, bytes_of_structs(struct_bytes, repack)};
}

std::vector<std::byte> struct_from(const GivenValue& given, const Parameter& parameter) {
  std::vector<std::string> values;
  add_values(given.text, parameter.type, values);
  // In C, {1} would leave the other members 0.
  const bool is_for_all = values.size() == 1 && (values[0] == given.text || values[0] == "0");
  if (values.size() != scalars_in(parameter) && !is_for_all) {
    given.refuse(fmt::format("{} takes {} values in braces, for {}; or a structured array in a .npy file",
                             parameter.type, scalars_in(parameter), names_text(parameter.members)));
  }
  std::vector<std::byte> bytes(parameter.struct_bytes);
  size_t next = 0;
  for (const Member& member : parameter.members) {
    const std::string holder =
        fmt::format("the member {} ({})", member.name, info_of(member.type).opencl_name);
    for (uint64_t s = 0; s < member.scalars(); ++s) {
      store_number(member.type, std::span(bytes).subspan(member.offset_of(s)), 0,
                   given.number(member.type, values[next++ % values.size()], holder));
    }
  }
  return bytes;
}

Fill drawn_structs(const Parameter& parameter, uint64_t period, const std::function<Fill(Type)>& fill_for) {
  std::map<Type, Generator> sources;
  std::string origin;
  for (const Member& member : parameter.members) {
    if (sources.contains(member.type)) continue;
    const Fill fill = fill_for(member.type);
    sources[member.type] = fill.generator;
    origin += fill.origin + " ";
  }
  const auto draw = [=, scalars = scalars_in(parameter)](std::span<std::byte> structs, uint64_t first) {
    for (uint64_t at = 0; at < structs.size(); at += parameter.struct_bytes, ++first) {
      uint64_t index = (period > 0 ? first % period : first) * scalars;
      for (const Member& member : parameter.members) {
        const Generator& source = sources.at(member.type);
        for (uint64_t s = 0; s < member.scalars(); s += member.lanes, index += member.lanes)
          source(&structs[at + member.offset_of(s)], index, member.lanes);
      }
    }
  };
  return {bytes_of_structs(parameter.struct_bytes, draw), origin};
}

std::string layout_text(const Parameter& parameter) {
  std::string text = std::to_string(parameter.struct_bytes);
  for (const Member& m : parameter.members)
    text += fmt::format(" {} {} {} {} {}", m.name, name_of(m.type), m.lanes, m.count, m.offset);
  return text;
}

}  // namespace clsweep
