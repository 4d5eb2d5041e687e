#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace clsweep {

// The first complaint of each kind, as a sentence with its line.
struct OclgrindLog {
  std::optional<std::string> out_of_bounds;
  std::optional<std::string> race;
  std::optional<std::string> remark;  // any other fault of the kernel's
  std::optional<std::string> fatal;   // what Oclgrind itself lacks; no sentence
  uint64_t complaints = 0;
};

// `file` is the name of the user's source.
OclgrindLog read_oclgrind_log(const std::string& text, const std::string& file);

}  // namespace clsweep
