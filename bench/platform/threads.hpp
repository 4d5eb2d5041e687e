// How many threads OpenMP uses, and where they are.
#pragma once

#include "model/device.hpp"
#include "platform/environment.hpp"
#include "platform/machine.hpp"

namespace clsweep {

// The pinning that the hosts get where the user has chosen none.
Environment default_pinning();

// The variables that pin the hosts' threads, as NAME=VALUE, or that clsweep does so itself.
std::string pinning_text();

// The hardware thread for each member of a team. The members are spread evenly over these cores, and take a
// core's further hardware threads only when every core is at work.
std::vector<unsigned> spread_over(const std::vector<machine::Cpus>& cores, uint64_t threads);

// For every member of a team to call, where the OpenMP library does not pin them itself. Or else two threads
// that wake together often run on one core, one after the other.
void take_place_in_team();

// The most threads that can each have a place to themselves, where each may use only the places given for it.
size_t places_to_themselves(const std::vector<machine::Cpus>& choices);

// Where the threads of a team of this size are. `shared_cores` and `idle_cores` name the settings that make
// it use the machine badly, if any do.
Facts team_conditions(uint64_t threads);

}  // namespace clsweep
