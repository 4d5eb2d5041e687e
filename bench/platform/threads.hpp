// How many threads OpenMP uses, and where they are.
#pragma once

#include "model/device.hpp"
#include "platform/environment.hpp"
#include "platform/machine.hpp"

namespace clsweep {

// The pinning that the hosts get where the user has chosen none.
Environment default_pinning();

// The variables that pin the hosts' threads, as NAME=VALUE.
std::string pinning_text();

// The most threads that can each have a place to themselves, where each may use only the places given for it.
size_t places_to_themselves(const std::vector<machine::Cpus>& choices);

// Where the threads of a team of this size are. `shared_cores` and `idle_cores` name the settings that make
// it use the machine badly, if any do.
Facts team_conditions(uint64_t threads);

}  // namespace clsweep
