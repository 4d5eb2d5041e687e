// Which buffers of a user's kernel `show` prints, and in what shape.
#pragma once

#include "cli/grid.hpp"
#include "user_kernel/written.hpp"

namespace clsweep {

struct ShownBuffer {
  std::string name;
  std::string element;  // its type, as in "float4"
  Extent shape;
  uint64_t values_per_element = 1;
  bool is_struct = false;
  double full_brightness = 1;  // of a channel, in a picture
  // After the launch.
  CellGrid grid;
  uint64_t unchanged = 0;
};

// Throws a UsageError unless the name is that of a picture or a text, which may be replaced.
void require_grid_file(const std::string& name);

// Those that are `named`, or else all that the kernel may write and --ignore leaves. Throws a UsageError for
// an unknown name, or for one that is too large.
std::vector<ShownBuffer> buffers_to_show(const UserKernel& user, const Job& job, const Case& spec,
                                         const std::vector<std::string>& named);

// The range, the local size, and which buffers start with random numbers.
std::string launch_text(const UserKernel& user, const Job& job);

// With `only_changed`, drops those that the launch left as they were, unless that is all of them.
void take_contents(std::vector<ShownBuffer>& buffers, std::vector<Written> written, bool only_changed);

// To the file, or to stdout. Throws a UsageError if the file cannot hold them.
void put_out(const std::vector<ShownBuffer>& buffers, const std::optional<std::string>& file);

}  // namespace clsweep
