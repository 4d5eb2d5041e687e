// The Binder's part for images and samplers.
#include <fmt/format.h>

#include "user_kernel/binding.hpp"

namespace clsweep {

ImageChoice Binder::image_choice(const Parameter& parameter) const {
  const std::string& name = parameter.name;
  ImageChooser chooser{signature, parameter, request.spec.size};
  if (user.lengths.contains(name)) chooser.length = {"--length " + name, user.lengths.at(name), variables()};
  for (const Assignments* given : {&user.arguments, &user.expected}) {
    const auto path = given == &user.expected && user.reductions.contains(name)
                          ? std::nullopt
                          : file_for(user, *given, name);
    if (path && !files.at(*path, Type::u8).header.is_raw) chooser.files.push_back(&files.at(*path, Type::u8));
  }
  return chooser.choose();
}

Sampler Binder::sampler(const Parameter& parameter) const {
  if (!user.arguments.contains(parameter.name)) return {};
  const GivenValue given = argument(parameter);
  const Sampler chosen = sampler_from(given);
  const auto may_give_floats = [&](const Parameter& other) {
    return other.is_image() && other.is_const && contains(pixel_kinds(signature, other).value_or("f"), 'f');
  };
  const auto gives_integers = [&](const Parameter& other) {
    return other.is_image() && other.is_const && !pixel_kinds(signature, other).value_or("").empty();
  };
  const std::vector<Parameter>& all = signature.parameters;
  if (chosen.linear && std::none_of(all.begin(), all.end(), may_give_floats) &&
      std::any_of(all.begin(), all.end(), gives_integers))
    given.refuse(
        "the kernel reads only integers from its images, and OpenCL does not interpolate those; give "
        "nearest");
  return chosen;
}

Array Binder::image(const Parameter& parameter, uint32_t position) const {
  const ImageChoice choice = image_choice(parameter);
  Array array{.name = parameter.name,
              .access = parameter.is_const        ? Access::read
                        : parameter.is_write_only ? Access::write
                                                  : Access::read_write,
              .type = choice.type,
              .length = count_of(choice.image.size) * choice.image.channels,
              .image = choice.image,
              .rewound = !parameter.is_const};
  const Fill contents = fill(parameter, array, position);
  array.initial = contents.generator;
  array.origin = fmt::format("{}; {}", contents.origin, static_cast<int>(array.access));
  return array;
}

}  // namespace clsweep
