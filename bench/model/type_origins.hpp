// Which macros a type in OpenCL C source can depend on, so that the compiler need not be asked about the
// type again for every value of the others.
#pragma once

#include <string>
#include <vector>

namespace clsweep {

// The words of `options` without the -D options that cannot change what `type` stands for. In doubt one is
// kept. `lines` are logical lines, with those of the included files.
std::string options_behind(const std::string& type, const std::vector<std::string>& lines,
                           const std::string& options);

}  // namespace clsweep
