#include "user_kernel/struct_judge.hpp"

#include <fmt/format.h>

#include "model/errors.hpp"

namespace clsweep {
namespace {

// The first member of all structs, then the second, and so on. So answers compare whatever their layouts.
std::vector<std::byte> by_member(const Numbers& structs, const Parameter& parameter) {
  const uint64_t count = structs.count / parameter.struct_bytes;
  uint64_t packed = 0;
  for (const Member& member : parameter.members) packed += member.scalars() * size_of(member.type);
  std::vector<std::byte> columns(count * packed);
  in_stretches(structs.count, [&](uint64_t first_byte, uint64_t bytes) {
    const uint64_t first = ceil_div(first_byte, parameter.struct_bytes);
    const uint64_t length = ceil_div(first_byte + bytes, parameter.struct_bytes) - first;
    if (length == 0) return;
    std::vector<std::byte> stretch(length * parameter.struct_bytes);
    structs.read(stretch.data(), first * parameter.struct_bytes, stretch.size());
    uint64_t column = 0;
    for (const Member& member : parameter.members) {
      const uint64_t width = size_of(member.type);
      for (uint64_t s = 0; s < member.scalars(); ++s) {
        const uint64_t offset = member.offset_of(s);
        for (uint64_t k = 0; k < length; ++k) {
          std::memcpy(&columns[column + ((first + k) * member.scalars() + s) * width],
                      &stretch[k * parameter.struct_bytes + offset], width);
        }
      }
      column += count * member.scalars() * width;
    }
  });
  return columns;
}

Match compare_members(const std::vector<Criterion>& members, const Numbers& got, const Numbers& other,
                      bool is_peer) {
  if (got.count != other.count) return {"The arrays of structs differ in length."};
  Match all;
  bool only_rounding = true;
  uint64_t offset = 0;
  for (const Criterion& member : members) {
    const uint64_t width = size_of(member.start.format.scalar);
    const auto column = [&](const Numbers& bytes) {
      const auto read = [&bytes, offset, width](void* out, uint64_t first, uint64_t count) {
        bytes.read(out, offset + first * width, count * width);
      };
      return Numbers{member.start.format, member.start.count, read};
    };
    const Match match = is_peer ? member.against_peer(column(got), column(other))
                                : member.against_expected(column(got), column(other));
    if (!all.difference) all.difference = match.difference;
    all.noise += match.noise;
    only_rounding &= !match.difference || match.rounding > 0;
    all.rounding = only_rounding ? std::max(all.rounding, match.rounding) : 0;
    offset += member.start.count * width;
  }
  return all;
}

}  // namespace

Metrics StructJudge::operator()(std::span<const std::byte> contents) const {
  const VectorType bytes{Type::u8};
  const std::vector<std::byte> got = by_member(Numbers::in_memory(bytes, contents), parameter);
  const std::vector<std::byte> start = by_member(of_bytes.criterion.start, parameter);
  const auto expected =
      of_bytes.expected ? by_member(*of_bytes.expected, parameter) : std::vector<std::byte>{};
  Judge judge = of_bytes;
  judge.criterion.start = Numbers::in_memory(bytes, start);
  if (judge.expected) judge.expected = Numbers::in_memory(bytes, expected);

  const std::string& name = parameter.name;
  std::vector<Criterion> members;
  Survey written;
  uint64_t column = 0;
  for (const Member& member : parameter.members) {
    const uint64_t count = contents.size() / parameter.struct_bytes * member.scalars();
    const uint64_t length = count * size_of(member.type);
    Criterion own = of_bytes.criterion;
    own.start = Numbers::in_memory({member.type}, std::span(start).subspan(column, length));
    own.buffer = fmt::format("the member {} of {}", member.name, name);
    own.place = [&](uint64_t index) {
      return fmt::format("{}[{}].{}{}", name, index / member.scalars(), member.name,
                         member.scalars() > 1 ? fmt::format("[{}]", index % member.scalars()) : "");
    };
    // The user's tolerances are meant for the floats beside it.
    if (!is_float(member.type)) own.rtol = own.atol = std::nullopt;
    own.rounds_toward_zero = contains(rounds_toward_zero, member.type);
    own.flushes_subnormals = contains(flushes_subnormals, member.type);
    const Survey found =
        survey(Numbers::in_memory({member.type}, std::span(got).subspan(column, length)), &own.start);
    if (const uint64_t lost = found.nans + found.infinities; !judge.expected && 2 * lost > count) {
      throw WrongOutput(fmt::format(
          "{} of the {} values written to {} are NaN or infinite, so nothing can be compared. Give inputs "
          "that suit "
          "the kernel with --arg NAME=FILE.npy. If they are meant, give the answer with --expect.",
          lost, found.count, own.buffer));
    }
    written.count += found.count;
    written.zeros += found.zeros;
    written.nans += found.nans;
    members.push_back(std::move(own));
    column += length;
  }
  if (written.count > 0 && written.nans == written.count)
    throw WrongOutput(fmt::format("All values written to {} are NaN, so nothing can be compared.", name));

  judge.criterion.by_members = std::bind_front(compare_members, std::cref(members));
  Metrics metrics = judge(got);
  metrics[std::string(changed_metric) + name] = static_cast<double>(written.count);
  metrics[std::string(zeros_metric) + name] = static_cast<double>(written.zeros);
  return metrics;
}

}  // namespace clsweep
