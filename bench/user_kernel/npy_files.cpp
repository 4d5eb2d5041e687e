#include "user_kernel/npy_files.hpp"

#include "user_kernel/records.hpp"

namespace clsweep {

const NpyFile& NpyFiles::at(const std::string& path, Type raw_type) {
  return files_.try_emplace({path, is_raw_name(path) ? raw_type : Type::u8}, path, raw_type).first->second;
}

Numbers NpyFiles::contents(const std::string& path, const VectorType& format) {
  if (const std::tuple key(path, format.scalar, format.lanes); !fitting_.contains(key)) {
    at(path, format.scalar).require_fit(format);
    fitting_.insert(key);
  }
  return at(path, format.scalar).as(format);
}

Numbers NpyFiles::answer(const std::string& path, const VectorType& format) {
  const NpyFile& file = at(path, format.scalar);
  return file.as({file.header.type, format.lanes});
}

Numbers NpyFiles::records(const std::string& path, const Parameter& parameter) {
  const std::pair key(path, layout_text(parameter));
  if (!records_.contains(key)) records_[key] = records_from(at(path, Type::u8), parameter);
  return records_.at(key);
}

Extent NpyFiles::shape(const std::string& path, const Parameter& parameter) {
  if (const auto format = vector_type(parameter.type))
    return at(path, format->scalar).shape_in(*format).value_or(Extent{});
  const NpyHeader& header = at(path, Type::u8).header;
  Extent sides = header.is_raw ? Extent{} : header.shape;
  if (parameter.is_image())
    sides.resize(std::min<size_t>(sides.size(), parameter.type == "image2d_t" ? 2 : 3));
  if (!parameter.is_struct()) return sides;
  const uint64_t count = records(path, parameter).count / parameter.struct_bytes;
  if (!sides.empty() && count_of(sides) != count) sides.pop_back();
  return sides.empty() ? Extent{count} : sides;
}

}  // namespace clsweep
