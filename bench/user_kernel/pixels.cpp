#include "user_kernel/pixels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/errors.hpp"
#include "model/text.hpp"

namespace clsweep {
namespace {

struct ChannelType {
  const char* name;  // OpenCL's, without CL_
  Type type;
  char kind;  // of what a kernel sees
};

constexpr std::array<ChannelType, 12> channel_types = {{{"float", Type::f32, 'f'},
                                                        {"signed_int32", Type::i32, 'i'},
                                                        {"unsigned_int32", Type::u32, 'u'},
                                                        {"half_float", Type::f16, 'f'},
                                                        {"unorm_int8", Type::u8, 'f'},
                                                        {"unorm_int16", Type::u16, 'f'},
                                                        {"snorm_int8", Type::i8, 'f'},
                                                        {"snorm_int16", Type::i16, 'f'},
                                                        {"signed_int8", Type::i8, 'i'},
                                                        {"signed_int16", Type::i16, 'i'},
                                                        {"unsigned_int8", Type::u8, 'u'},
                                                        {"unsigned_int16", Type::u16, 'u'}}};

std::string channel_types_text(std::string_view kinds) {
  std::vector<std::string> suited;
  for (const ChannelType& channel : channel_types) {
    if (contains(kinds, channel.kind)) suited.emplace_back(channel.name);
  }
  return fmt::format("{}", fmt::join(suited, ", "));
}

std::string use_text(const Parameter& image, char kind) {
  const std::string suffix = kind == 'u' ? "ui" : std::string(1, kind);
  if (image.is_const) return fmt::format("reads {} with read_image{}", image.name, suffix);
  if (image.is_write_only) return fmt::format("writes {} with write_image{}", image.name, suffix);
  return fmt::format("uses {0} with read_image{1} or write_image{1}", image.name, suffix);
}

struct Statement {
  Extent size;
  uint64_t channels = 0;
  const ChannelType* channel = nullptr;
};

// "640x480,r,unorm_int8", in any order, or with the shape as "[size_x/2,size_y]".
Statement statement_in(const GivenValue& given, size_t dimensions) {
  static const std::map<std::string, uint64_t> orders = {{"r", 1}, {"rg", 2}, {"rgba", 4}};
  Statement stated;
  for (const std::string& item : list_items(given.text)) {
    std::string word = lower(item).substr(lower(item).starts_with("cl_") ? 3 : 0);
    const auto* channel = std::find_if(channel_types.begin(), channel_types.end(),
                                       [&](const ChannelType& known) { return word == known.name; });
    if (channel != channel_types.end()) stated.channel = channel;
    if (orders.contains(word)) stated.channels = orders.at(word);
    if (channel != channel_types.end() || orders.contains(word)) continue;
    replace_all(word, "\u00D7", "x");
    const std::vector<std::string> sides = item.starts_with('[') ? lane_texts(item, "") : split(word, 'x');
    if (sides.size() != dimensions || !stated.size.empty()) {
      given.refuse(
          fmt::format("an image takes its shape, as {} or [EXPR,EXPR{}]; r, rg or rgba; and one of {}",
                      dimensions == 2 ? "640x480" : "64x64x32", dimensions == 2 ? "" : ",EXPR",
                      channel_types_text("fiu")));
    }
    for (const std::string& side : sides) {
      const int64_t pixels = evaluate(side, given.variables);
      if (pixels < 1) given.refuse("each side needs at least one pixel");
      stated.size.push_back(static_cast<uint64_t>(pixels));
    }
  }
  return stated;
}

// Its sides come in the other order, and then its channels.
void take_shape(const NpyFile& file, const std::string& name, size_t dimensions, Statement& stated) {
  Extent shape = file.header.shape;
  if (file.header.is_complex) shape.push_back(2);
  if (shape.size() == dimensions) shape.push_back(1);
  const std::string has =
      fmt::format("'{}' has the shape ({})", file.path, fmt::join(file.header.shape, ", "));
  if (shape.size() != dimensions + 1 || (shape.back() > 2 && shape.back() != 4)) {
    throw UsageError(
        fmt::format("{0}, but the image {1} needs ({2}height, width) or ({2}height, width, channels), with "
                    "1, 2 or 4 channels",
                    has, name, dimensions == 3 ? "depth, " : ""));
  }
  const Extent size(shape.rbegin() + 1, shape.rend());
  if (stated.size.empty()) stated.size = size;
  if (stated.channels == 0) stated.channels = shape.back();
  if (stated.size != size || stated.channels != shape.back()) {
    throw UsageError(fmt::format(
        "{}, but the image {} is {}, the width first, with {} channels; change the file or --length {}", has,
        name, extent_text(stated.size), stated.channels, name));
  }
}

const ChannelType& channel_for(const NpyFile* file, const Parameter& image, char kind) {
  const Type type = file != nullptr ? file->header.type : Type::f64;
  // No image has 64 bits, which NumPy gives by default.
  const bool is_open = file == nullptr || (size_of(type) == 8 && is_float(type) == (kind == 'f'));
  for (const ChannelType& channel : channel_types) {
    if (channel.kind == kind && (is_open || channel.type == type)) return channel;
  }
  throw UsageError(fmt::format(
      "'{}' holds {} values, but the kernel {}; save it in a type that suits, or convert it with --length "
      "{}=TYPE, "
      "where TYPE is one of {}",
      file->path, name_of(type), use_text(image, kind), image.name, channel_types_text({&kind, 1})));
}

}  // namespace

std::optional<std::string> pixel_kinds(const Signature& signature, const Parameter& image) {
  std::optional<std::string> kinds;
  for (const std::string& entry : image.image_functions) {
    if (!entry.starts_with(':') && !entry.starts_with(signature.kernel + ":")) continue;
    if (!kinds) kinds.emplace();
    const std::string function = entry.substr(entry.find(':') + 1);
    if (function.empty() || function.starts_with("get_image_")) continue;
    if (!function.starts_with("read_image") && !function.starts_with("write_image")) return std::nullopt;
    const char kind = function.ends_with("ui") ? 'u' : function.ends_with('i') ? 'i' : 'f';
    if (!contains(*kinds, kind)) *kinds += kind;
  }
  return kinds;
}

ImageChoice ImageChooser::choose() const {
  const std::string& name = parameter.name;
  const size_t dimensions = parameter.type == "image2d_t" ? 2 : 3;
  Statement stated = length ? statement_in(*length, dimensions) : Statement{};
  for (const NpyFile* file : files) take_shape(*file, name, dimensions, stated);
  if (stated.size.empty() && size.size() != dimensions) {
    throw UsageError(
        fmt::format("{0} is a {1}D image, and the size {2} cannot be its shape; give --length {0}={3} or "
                    "--arg {0}=FILE.npy",
                    name, dimensions, extent_text(size), dimensions == 2 ? "WxH" : "WxHxD"));
  }

  const auto kinds = pixel_kinds(signature, parameter);
  const NpyFile* first = files.empty() ? nullptr : files[0];
  if (stated.channel == nullptr) {
    if (!kinds || kinds->size() > 1) {
      throw UsageError(fmt::format(
          "the source does not show whether the image {0} holds floats or integers; give --length {0}=TYPE, "
          "where TYPE is one of {1}",
          name, channel_types_text(kinds.value_or("fiu"))));
    }
    // An image that the kernel leaves alone may hold anything.
    const char own = first != nullptr ? info_of(first->header.type).kind : 'f';
    stated.channel = &channel_for(first, parameter, kinds->empty() ? own : kinds->front());
  } else if (length && kinds && !kinds->empty() && !contains(*kinds, stated.channel->kind)) {
    length->refuse(fmt::format("the kernel {}, which needs one of {}", use_text(parameter, kinds->front()),
                               channel_types_text(*kinds)));
  }
  const Type type = stated.channel->type;
  ImageChoice choice{type,
                     {stated.size.empty() ? size : stated.size, stated.channels > 0 ? stated.channels : 4,
                      stated.channel->kind == 'f' && !is_float(type)}};
  for (const NpyFile* file : files) {
    if (!choice.image.normalized || !is_float(file->header.type)) continue;
    throw UsageError(
        fmt::format("'{}' holds floats, but the image {} is {}; save the {} values that stand for them",
                    file->path, name, stated.channel->name, name_of(type)));
  }
  auto bytes = static_cast<double>(choice.image.channels * size_of(type));
  for (const uint64_t side : choice.image.size) bytes *= static_cast<double>(side);
  if (bytes > static_cast<double>(max_buffer_bytes)) {
    throw UsageError(
        fmt::format("the image {0} of {1} pixels is above the limit of {2}; change --size or --length {0}",
                    name, extent_text(choice.image.size), bytes_text(max_buffer_bytes)));
  }
  return choice;
}

Sampler sampler_from(const GivenValue& given) {
  constexpr std::array modes = {"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
  std::string text = lower(given.text);
  for (const char* noise : {"clk_", "cl_", "filter_", "address_", "(", ")"}) replace_all(text, noise, "");
  replace_all(text, "normalised", "normalized");
  replace_all(text, "normalized_coords_true", "normalized");
  replace_all(text, "normalized_coords_false", "unnormalized");
  replace_all(text, "|", ",");
  Sampler sampler;
  std::map<std::string, std::string> said;
  for (const std::string& word : split(text)) {
    std::string subject = "addressing";
    if (const auto* mode = std::find(modes.begin(), modes.end(), word); mode != modes.end()) {
      sampler.addressing = static_cast<Sampler::Addressing>(mode - modes.begin());
    } else if (word == "linear" || word == "nearest") {
      subject = "filter";
      sampler.linear = word == "linear";
    } else if (word == "normalized" || word == "unnormalized") {
      subject = "coordinates";
      sampler.normalized = word == "normalized";
    } else {
      given.refuse(fmt::format("a sampler takes nearest or linear; normalized or unnormalized; and one of {}",
                               fmt::join(modes, ", ")));
    }
    if (said.emplace(subject, word).first->second != word)
      given.refuse(fmt::format("give {} or {}, not both", said[subject], word));
  }
  if (sampler.addressing >= Sampler::Addressing::repeat && !sampler.normalized)
    given.refuse("OpenCL repeats only normalized coordinates; add the word normalized");
  return sampler;
}

}  // namespace clsweep
