#include "sensors/load.hpp"

namespace clsweep {
namespace {

constexpr double window_seconds = 0.2;

// One busy program gets half of a core that it shares with us, and a quiet machine stays far below that.
// The kernel's own work grows with the number of cores.
constexpr double busy_from_cores = 0.4;
constexpr double busy_from_share = 0.04;

// A hypervisor takes some time whenever it wakes a core. More than this share went to its other guests.
constexpr double stolen_from_share = 0.2;

// The kernel's counts are rounded, in each reading and for each process.
constexpr double rounding_seconds = 0.02;

}  // namespace

void LoadMonitor::add(const LoadReading& reading) {
  const double step = reading.at_seconds - last_reading_seconds();
  recent_.push_back(reading);
  while (reading.at_seconds - recent_[1].at_seconds >= window_seconds) recent_.pop_front();

  const LoadReading& start = recent_.front();
  const double elapsed = reading.at_seconds - start.at_seconds;
  const double cores = reading.all.cores;
  // Each count can be too high: the sampled one by chance, and the exact one where a sandbox keeps none.
  const double all = std::min(reading.all.busy - start.all.busy,
                              cores * elapsed - (reading.all.not_busy - start.all.not_busy));
  const double stolen = reading.all.stolen - start.all.stolen;
  const double other_guests = stolen > stolen_from_share * cores * elapsed ? stolen : 0;
  const double others = all + other_guests - (reading.own_seconds - start.own_seconds);
  busy_ = others > std::max(busy_from_cores, busy_from_share * cores) * elapsed + rounding_seconds;
  if (!busy_) return;
  so_far_.seconds += step;
  so_far_.cores = std::max(so_far_.cores, std::min(others / elapsed, cores));
}

}  // namespace clsweep
