#include "workloads/common/transfers.hpp"

namespace clsweep {

Workload declare_download() { return declare_transfer(Copy::Direction::down); }

}  // namespace clsweep
