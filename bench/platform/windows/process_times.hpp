#pragma once

namespace clsweep {

// Windows does not add a child's time to its parent's, as machine::own_cpu_seconds promises.
void note_ended_child(double cpu_seconds);

}  // namespace clsweep
