// The options for a user's kernel, which `tune` and `show` share.
#pragma once

#include "cli/commands.hpp"
#include "platform/files.hpp"
#include "runner/inventory.hpp"
#include "runner/options.hpp"
#include "user_kernel/user_kernel.hpp"

namespace clsweep {

// Adds the lists of --define that may have been meant as one number. Throws if one must have been.
void warn_about_commas(const TuneArguments& tune, std::vector<std::string>& warnings);

// Throws a UsageError.
UserKernel user_kernel_of(const TuneArguments& tune);

// Those that `run` has too. If --local is an expression, it goes to the kernel.
RunOptions tune_options(OptionValues values, UserKernel& user);

// Gives the kernel the temporary folders that its workers share, for as long as this lasts.
class KernelFolders {
 public:
  explicit KernelFolders(UserKernel& user);

 private:
  ScratchFolder scratch_;
  IncludeFolder includes_;
};

// The chosen ones. None only if a driver failed.
std::vector<DeviceInfo> opencl_devices(std::string_view command, const Inventory& inventory,
                                       const Selection& selection);

// Holds the sizes to what the driver said of the kernel, and finds one if none was given.
void settle_range(UserKernel& user, OptionValues& values, RunOptions& options);

// Files are named without their folders: the command is published with the results.
std::string command_of(const TuneArguments& tune, const OptionValues& options);

}  // namespace clsweep
