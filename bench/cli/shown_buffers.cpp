#include "cli/shown_buffers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "cli/outputs.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "platform/files.hpp"
#include "platform/terminal.hpp"
#include "user_kernel/arguments.hpp"

namespace clsweep {
namespace {

// That of the size, the range or its groups, if the buffer has an element for each of those.
Extent shape_of_buffer(uint64_t elements, const Extent& size, const Kernel& kernel) {
  Extent groups = kernel.global;
  for (size_t d = 0; d < kernel.local.size(); ++d) groups[d] /= kernel.local[d];
  for (const Extent& shape : {size, kernel.global, groups}) {
    if (count_of(shape) == elements) return shape;
  }
  if (elements % count_of(size) != 0) return {elements};
  Extent wider = size;
  wider[0] *= elements / count_of(size);
  return wider;
}

ShownBuffer buffer_to_show(const Parameter& parameter, const Array& array, const Extent& size,
                           const Kernel& kernel) {
  const uint64_t elements = element_count(parameter, array);
  const uint64_t values = values_per_element(parameter, array);
  if (elements * values > most_shown) {
    throw UsageError(
        fmt::format("{} has {} values, and show prints at most 16M; give a smaller --size, or choose another "
                    "with --buffer",
                    parameter.name, elements * values));
  }
  const bool fills_its_type = array.type == Type::u8 || (array.image && array.image->normalized);
  const int bits = 8 * static_cast<int>(size_of(array.type)) - (info_of(array.type).kind == 'i' ? 1 : 0);
  return {.name = parameter.name,
          .element = element_name(parameter, {array.type, values}),
          .shape = array.image ? array.image->size : shape_of_buffer(elements, size, kernel),
          .values_per_element = values,
          .is_struct = parameter.is_struct(),
          .full_brightness = fills_its_type ? std::ldexp(1.0, bits) - 1 : 1};
}

std::string names_of_buffers(const std::vector<ShownBuffer>& buffers) {
  std::vector<std::string> all(buffers.size());
  std::transform(buffers.begin(), buffers.end(), all.begin(), std::mem_fn(&ShownBuffer::name));
  return fmt::to_string(fmt::join(all, ", "));
}

std::string buffer_caption(const ShownBuffer& buffer) {
  const auto has_dot = [](const std::string& cell) {
    return cell == "." || cell.find(".,") != std::string::npos || cell.ends_with(".)");
  };
  std::string text = fmt::format("{} is {}[{}].", buffer.name, buffer.element, extent_text(buffer.shape));
  if (buffer.unchanged > 0)
    text += fmt::format(" Elements that the launch left unchanged: {}.", buffer.unchanged);
  if (std::any_of(buffer.grid.cells.begin(), buffer.grid.cells.end(), has_dot))
    text += " A dot is an unchanged value.";
  return text;
}

std::string buffer_file(const ShownBuffer& buffer, const std::string& name) {
  if (buffer.values_per_element == 1 || lower(name).ends_with(".txt"))
    return grid_file(name, buffer.grid, Black::no_number);
  const bool is_colour =
      !buffer.is_struct && (buffer.values_per_element == 3 || buffer.values_per_element == 4);
  if (is_colour && !lower(name).ends_with(".pgm"))
    return colour_file(name, buffer.grid, buffer.full_brightness);
  throw UsageError(fmt::format("each element of {} has {} values, which '{}' cannot show; name a {} file",
                               buffer.name, buffer.values_per_element, name,
                               is_colour ? ".png, .ppm or .txt" : ".txt"));
}

}  // namespace

void require_grid_file(const std::string& name) {
  if (!contains(std::array{".png", ".ppm", ".pgm", ".txt"},
                lower(std::filesystem::path(name).extension().string()))) {
    throw UsageError(fmt::format(
        "--out {}: show writes a picture (.png, .ppm, .pgm) or the grid (.txt); name one, or leave --out out",
        name));
  }
  require_replaceable(name, Output::picture_or_grid);
}

std::vector<ShownBuffer> buffers_to_show(const UserKernel& user, const Job& job, const Case& spec,
                                         const std::vector<std::string>& named) {
  const Signature& signature = user.any_signature();
  std::set<std::string> wanted;
  for (const std::string& list : named) {
    for (const std::string& name : split(list)) wanted.insert(as_written(name));
  }
  std::vector<ShownBuffer> buffers;
  for (size_t k = 0; k < signature.parameters.size(); ++k) {
    const Parameter& parameter = signature.parameters[k];
    if (!parameter.is_writable() ||
        (named.empty() ? is_ignored(user, parameter) : wanted.erase(parameter.name) == 0))
      continue;
    buffers.push_back(
        buffer_to_show(parameter, std::get<Array>(job.arguments[k]), spec.size, *job.kernels()[0]));
  }
  if (!wanted.empty()) {
    throw UsageError(fmt::format("--buffer {}: {} has no such writable buffer. Its arguments are {}",
                                 *wanted.begin(), signature.kernel, parameters_text(signature)));
  }
  return buffers;
}

std::string launch_text(const UserKernel& user, const Job& job) {
  const Kernel& kernel = *job.kernels()[0];
  std::string text = fmt::format("The range is {}{}, {}.", extent_text(kernel.global),
                                 kernel.offset.empty() ? "" : " from " + extent_text(kernel.offset),
                                 kernel.local.empty() ? "in groups that the driver chooses"
                                                      : "in groups of " + extent_text(kernel.local));
  std::vector<std::string> random;
  for (size_t k = 0; k < job.arguments.size(); ++k) {
    const auto* array = std::get_if<Array>(&job.arguments[k]);
    if (array != nullptr && starts_random(user, user.any_signature().parameters[k], *array))
      random.push_back(array->name);
  }
  if (random.empty()) return text;
  return text +
         fmt::format("\nFilled with random numbers, for want of an --arg: {}.", fmt::join(random, ", "));
}

void take_contents(std::vector<ShownBuffer>& buffers, std::vector<Written> written, bool only_changed) {
  for (size_t k = 0; k < buffers.size(); ++k) {
    const Extent& shape = buffers[k].shape;
    buffers[k].grid = {split(written.at(k).cells, ' '), shape[0],
                       shape.size() == 3 ? shape[0] * shape[1] : 0};
    buffers[k].unchanged = written[k].unchanged;
  }
  const auto is_changed = [](const ShownBuffer& buffer) { return buffer.unchanged < count_of(buffer.shape); };
  if (!only_changed || std::none_of(buffers.begin(), buffers.end(), is_changed)) return;
  for (const ShownBuffer& buffer : buffers) {
    if (!is_changed(buffer)) print_note(fmt::format("{} is unchanged, and is not shown.", buffer.name));
  }
  std::erase_if(buffers, std::not_fn(is_changed));
}

void put_out(const std::vector<ShownBuffer>& buffers, const std::optional<std::string>& file) {
  if (file && buffers.size() > 1) {
    throw UsageError(fmt::format("--out takes one buffer, and there are {}; choose one, as with --buffer {}",
                                 names_of_buffers(buffers), buffers[0].name));
  }
  for (const ShownBuffer& buffer : buffers) {
    if (file) {
      replace_file(*file, buffer_file(buffer, *file));
    } else {
      const std::string gap = &buffer == buffers.data() ? "" : "\n";
      print_result((buffers.size() > 1 ? gap + buffer.name + ":\n" : "") + grid_text(buffer.grid));
    }
  }
  for (const ShownBuffer& buffer : buffers) print_note(buffer_caption(buffer));
}

}  // namespace clsweep
