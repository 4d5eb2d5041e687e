#include "user_kernel/range.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"
#include "user_kernel/arguments.hpp"
#include "user_kernel/binding.hpp"

namespace clsweep {

std::optional<std::string> range_misfit(const UserKernel& user, const Signature& signature,
                                        const Extent& size) {
  const std::vector<uint64_t>& used = signature.dimensions;
  if (used.empty()) return std::nullopt;
  const std::string& name = signature.kernel;
  const std::string uses = std::array{"one dimension", "two dimensions", "three dimensions"}[used.size() - 1];
  if (const size_t needed = used.back() + 1; needed > size.size()) {
    if (!user.global.empty())
      return fmt::format("{} asks for ids in {} dimensions, but --global has {}; write it as [EXPR,EXPR]",
                         name, needed, size.size());
    Extent flat = size;
    flat.resize(needed, 1);
    const Extent even = reshaped(size, needed);
    return fmt::format(
        "{} asks for ids in {} dimensions, but the size {} has {}; give --size a shape such as {}{}", name,
        needed, extent_text(size), size.size(), extent_text(even),
        even == flat ? "" : fmt::format(", or {} if that is meant", extent_text(flat)));
  }
  uint64_t repeats = 1;
  for (size_t d = 0; d < size.size(); ++d) repeats *= contains(used, d) ? 1 : size[d];
  if (repeats == 1) return std::nullopt;
  if (!user.global.empty())
    return fmt::format("{} uses {}, so the range {} would do the same work {} times over; change --global",
                       name, uses, extent_text(size), repeats);
  const Extent all_used = reshaped(size, used.size());
  Extent fitting(used.back() + 1, 1);
  for (size_t k = 0; k < used.size(); ++k) fitting[used[k]] = all_used[k];
  return fmt::format("{} uses {}, so the size {} would do the same work {} times over; give --size {}", name,
                     uses, extent_text(size), repeats, extent_text(fitting));
}

Extent required_local(const UserKernel& user, const Signature& signature) {
  Extent required = signature.required_local;
  if (required.empty()) return required;
  required.resize(user.dimensions);
  if (count_of(required) != count_of(signature.required_local)) {
    throw UsageError(fmt::format("the kernel requires groups of {}; give {} as many dimensions",
                                 extent_text(signature.required_local),
                                 user.global.empty() ? "--size" : "--global"));
  }
  return required;
}

void require_suitable_range(const UserKernel& user, const Extent& size) {
  std::optional<std::string> misfit;
  for (const auto& [options, signature] : user.signatures) {
    if (signature.failure) continue;
    misfit = range_misfit(user, signature, size);
    if (!misfit) return;
  }
  if (misfit) throw UsageError(*misfit);
}

Extent evident_size(const UserKernel& user) {
  NpyFiles files;
  std::set<Extent> shapes;
  bool several_dimensions = false;
  for (const auto& [options, signature] : user.signatures) {
    several_dimensions |= !signature.dimensions.empty() && signature.dimensions.back() > 0;
    for (const Parameter& parameter : signature.parameters) {
      const bool is_known = vector_type(parameter.type) || parameter.is_struct() || parameter.is_image();
      if (!parameter.is_buffer() || !is_known || user.reductions.contains(parameter.name)) continue;
      for (const Assignments* given : {&user.arguments, &user.expected}) {
        if (const auto file = file_for(user, *given, parameter.name))
          shapes.insert(files.shape(*file, parameter));
      }
    }
  }
  Extent shape = shapes.empty() ? Extent{MiB} : *shapes.begin();
  if (shapes.size() <= 1 && shape.size() == 1 && !several_dimensions) return shape;
  const bool has_one_shape =
      shapes.size() == 1 && several_dimensions && (shape.size() == 2 || shape.size() == 3);
  throw UsageError(
      fmt::format("the range is not evident from the kernel and its files; give --size, such as {}",
                  has_one_shape        ? extent_text({shape.rbegin(), shape.rend()}) + ", the width first"
                  : several_dimensions ? "1024x768"
                                       : "4M"));
}

std::vector<VectorType> range_elements(const UserKernel& user, const Signature& signature) {
  std::multimap<std::pair<bool, bool>, VectorType> ranked;
  for (const Parameter& parameter : signature.parameters) {
    const auto format =
        parameter.is_struct() ? VectorType{Type::u8, parameter.struct_bytes} : vector_type(parameter.type);
    if (format && parameter.is_buffer() && !user.lengths.contains(parameter.name))
      ranked.emplace(std::pair(sizing_file(user, parameter.name).has_value(), !parameter.is_writable()),
                     *format);
  }
  std::vector<VectorType> elements(ranked.size());
  std::transform(ranked.begin(), ranked.end(), elements.begin(), [](auto& entry) { return entry.second; });
  return elements;
}

Extent elements_in(const Size& size, const UserKernel& user, const Signature& signature) {
  const auto elements = range_elements(user, signature);
  return size.elements(elements.empty() ? VectorType{type_of(user, signature)} : elements[0]);
}

}  // namespace clsweep
