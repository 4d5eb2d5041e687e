#include "platform/parent.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "model/extent.hpp"
#include "platform/files.hpp"
#include "platform/machine.hpp"

namespace clsweep {

void parent::attach() {
  machine::die_with_parent();
  setpgid(0, 0);
  // A batch system or a logout signals every process, and the parent still needs this one for the final
  // checks. Blocked and not ignored, since a driver's compiler sets handlers of its own.
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int number : ending_signals) sigaddset(&blocked, number);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  // Programs that the driver starts must not hold the channel open.
  fcntl(channel_in_child, F_SETFD, FD_CLOEXEC);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
}

// The parent sends a line only when the one before has been answered.
std::optional<std::string> parent::next_line() {
  std::string line;
  std::array<char, 16 * KiB> piece{};
  while (!line.ends_with('\n')) {
    const ssize_t got = read(channel_in_child, piece.data(), piece.size());
    if (got > 0) line.append(piece.data(), static_cast<size_t>(got));
    if (got == 0 || (got < 0 && errno != EINTR)) return std::nullopt;
  }
  return line;
}

void parent::send(std::string_view line) {
  std::fflush(nullptr);  // what the driver has printed
  if (!write_all(channel_in_child, line)) leave();
}

void parent::leave() { _exit(0); }

}  // namespace clsweep
