// A place in a T1 file. What it refuses is a UsageError that says where in the file that is.
#pragma once

#include <optional>

#include "cli/t1_values.hpp"
#include "store/json.hpp"

namespace clsweep {

constexpr uint64_t max_t1_bytes = 256 * KiB;

// Throws a UsageError unless the file is JSON and is meant as a T1 problem.
Json read_t1_file(const std::string& path);

class T1Node {
 public:
  explicit T1Node(const Json& json, std::string place = "") : json_(&json), place_(std::move(place)) {}

  // A member that is null counts as missing.
  [[nodiscard]] std::optional<T1Node> find(const std::string& name) const;
  [[nodiscard]] T1Node at(const std::string& name) const;
  // The items of a member, or the member alone if it is no list. None if it is missing.
  [[nodiscard]] std::vector<T1Node> items(const std::string& name) const;
  [[nodiscard]] std::string text_or(const std::string& name, const std::string& otherwise) const;

  // A string without control characters, or else the value as JSON.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::string expression(const T1Names& names) const;

  [[noreturn]] void refuse(std::string_view why) const;

  // Calls `read`, and adds this place to its refusal.
  template <class F>
  auto reading(const F& read) const {
    try {
      return read();
    } catch (const UsageError& error) {
      refuse(error.what());
    }
  }

 private:
  const Json* json_;
  std::string place_;
};

}  // namespace clsweep
