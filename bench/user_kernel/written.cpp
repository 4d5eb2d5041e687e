#include "user_kernel/written.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/contents.hpp"
#include "model/kernel_text.hpp"

namespace clsweep {
namespace {

struct ElementLayout {
  struct Place {
    Type type;
    uint64_t offset;
  };
  std::vector<Place> scalars;
  uint64_t bytes = 0;
};

ElementLayout element_layout(const Parameter& parameter, const Array& array) {
  std::vector<Member> members = parameter.members;
  ElementLayout layout{.bytes = parameter.struct_bytes};
  if (!parameter.is_struct()) {
    const uint64_t lanes = array.image ? array.image->channels : vector_type(parameter.type).value().lanes;
    members = {{.type = array.type, .lanes = lanes}};
    layout.bytes = members[0].format().bytes();
  }
  for (const Member& member : members) {
    for (uint64_t k = 0; k < member.scalars(); ++k)
      layout.scalars.push_back({member.type, member.offset_of(k)});
  }
  return layout;
}

// Any value of a narrower type, poison included, is one that a kernel may well write.
bool is_wide(const ElementLayout::Place& scalar) { return size_of(scalar.type) >= 4; }

bool has_given_start(const UserKernel& user, const Parameter& parameter) {
  return user.arguments.contains(parameter.name) || user.reductions.contains(parameter.name);
}

bool starts_poisoned(const UserKernel& user, const Parameter& parameter, const Array& array) {
  const std::vector<ElementLayout::Place> scalars = element_layout(parameter, array).scalars;
  if (!parameter.is_writable() || has_given_start(user, parameter) ||
      !std::all_of(scalars.begin(), scalars.end(), is_wide))
    return false;
  return parameter.is_write_only ||
         is_only_assigned_to(fmt::to_string(fmt::join(logical_lines(user.source()), "\n")), parameter.name);
}

}  // namespace

bool starts_random(const UserKernel& user, const Parameter& parameter, const Array& array) {
  return !has_given_start(user, parameter) && !starts_poisoned(user, parameter, array);
}

void poison_if_only_written(const UserKernel& user, const Parameter& parameter, Array& array) {
  if (!starts_poisoned(user, parameter, array)) return;
  array.initial = [width = size_of(array.type)](void* out, uint64_t first, uint64_t count) {
    poison({static_cast<std::byte*>(out), count * width}, first * width);
  };
}

uint64_t values_per_element(const Parameter& parameter, const Array& array) {
  return element_layout(parameter, array).scalars.size();
}

uint64_t element_count(const Parameter& parameter, const Array& array) {
  return array.data_bytes() / element_layout(parameter, array).bytes;
}

std::vector<std::byte> contents_before(const Array& array) {
  std::vector<std::byte> contents(array.data_bytes());
  write_initial_in_parallel(array, array.front_guard_bytes, contents);
  return contents;
}

Written written_to(const UserKernel& user, const Parameter& parameter, const Array& array,
                   std::span<const std::byte> contents) {
  const ElementLayout layout = element_layout(parameter, array);
  const std::vector<std::byte> start = contents_before(array);
  const bool poisoned = starts_poisoned(user, parameter, array);
  const bool random = starts_random(user, parameter, array);

  Written written;
  std::vector<std::string> values(layout.scalars.size());
  for (size_t element = 0; element < contents.size(); element += layout.bytes) {
    size_t same = 0;
    size_t dots = 0;
    for (size_t k = 0; k < values.size(); ++k) {
      const ElementLayout::Place& scalar = layout.scalars[k];
      const size_t at = element + scalar.offset;
      const bool is_same = std::memcmp(&contents[at], &start[at], size_of(scalar.type)) == 0;
      // A random integer is small, and is often just what the kernel writes.
      const bool is_dot = is_same && (poisoned || (random && is_float(scalar.type) && is_wide(scalar)));
      same += is_same ? 1 : 0;
      dots += is_dot ? 1 : 0;
      values[k] = is_dot ? "." : number_text(scalar.type, load_number(scalar.type, contents.subspan(at), 0));
    }
    written.unchanged += same == values.size() ? 1 : 0;
    if (element > 0) written.cells += ' ';
    written.cells +=
        values.size() == 1 || dots == values.size() ? values[0] : fmt::format("({})", fmt::join(values, ","));
  }
  return written;
}

}  // namespace clsweep
