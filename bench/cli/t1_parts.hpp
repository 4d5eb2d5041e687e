// What the parts of the T1 reader share.
#pragma once

#include <filesystem>

#include "cli/commands.hpp"
#include "cli/t1_node.hpp"

namespace clsweep {

struct T1Translation {
  TuneArguments& tune;
  OptionValues& options;
  std::vector<std::string>& warnings;
  std::filesystem::path folder;  // the problem's
  T1Names names;
};

// Each takes the KernelSpecification. The range comes first, since sizes of buffers may use ProblemSize.
void read_t1_range(const T1Node& kernel, T1Translation& into);
void read_t1_arguments(const T1Node& kernel, T1Translation& into);

}  // namespace clsweep
