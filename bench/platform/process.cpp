#include "platform/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <vector>

#include "model/extent.hpp"
#include "platform/machine.hpp"

namespace clsweep {
namespace {

volatile std::sig_atomic_t noted_signal = 0;

std::vector<std::string> changed_environment(const Environment& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::string describe(const siginfo_t& end) {
  if (end.si_code == CLD_EXITED) return fmt::format("exited with status {}", end.si_status);
  const std::map<int, const char*> names = {{SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},
                                            {SIGILL, "SIGILL"},   {SIGFPE, "SIGFPE"},   {SIGKILL, "SIGKILL"},
                                            {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}};
  const std::string name = names.contains(end.si_status) ? fmt::format("{}, ", names.at(end.si_status)) : "";
  return fmt::format("was killed by signal {} ({}{})", end.si_status, name, strsignal(end.si_status));
}

// Appends what can be read now. Closes the descriptor at its end.
bool drain(Descriptor& from, std::string& into) {
  std::array<char, 64 * KiB> piece{};
  const ssize_t got = read(from.number(), piece.data(), piece.size());
  if (got > 0) into.append(piece.data(), static_cast<size_t>(got));
  if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN)) from = Descriptor();
  return got > 0;
}

std::pair<Descriptor, Descriptor> connected_pair(bool is_pipe) {
  std::array<int, 2> ends{};
  if ((is_pipe ? pipe(ends.data()) : socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data())) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  }
  // Moved clear of the descriptors that the child will overwrite.
  const auto moved = [](int end) { return Descriptor(fcntl(Descriptor(end).number(), F_DUPFD_CLOEXEC, 10)); };
  return {moved(ends[0]), moved(ends[1])};
}

}  // namespace

Child::Child(std::string request, const Environment& changes) : request_(std::move(request)) {
  auto [our_socket, their_socket] = connected_pair(false);
  auto [our_output, their_output] = connected_pair(true);
  static const std::string program = machine::own_executable();
  std::vector<std::string> entries = changed_environment(changes);
  std::vector<char*> environment(entries.size() + 1);
  std::transform(entries.begin(), entries.end(), environment.begin(),
                 [](auto& entry) { return entry.data(); });

  const pid_t parent = getpid();
  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  if (id_ == 0) {
    machine::die_with_parent();
    if (getppid() != parent) _exit(1);
    // Its own group: Ctrl-C is for the supervisor to handle, and one kill reaches the driver's children.
    setpgid(0, 0);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(their_output.number(), STDOUT_FILENO);
    dup2(their_output.number(), STDERR_FILENO);
    dup2(their_socket.number(), socket_in_child);
    execle(program.c_str(), program.c_str(), "worker", nullptr, environment.data());
    _exit(127);
  }
  setpgid(id_, id_);
  socket_ = std::move(our_socket);
  output_ = std::move(our_output);
  fcntl(socket_.number(), F_SETFL, O_NONBLOCK);
}

Child::~Child() {
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  // A process stuck in a driver may never end. Otherwise its memory is free when the next one starts.
  for (int waited_ms = 0; waitpid(id_, nullptr, WNOHANG) == 0; ++waited_ms) {
    if (waited_ms > (noted_signal != 0 ? 500 : 5000)) break;
    usleep(1000);
  }
}

bool Child::exchange(int wait_ms) {
  // Waking for every line would take a core from the very sample that the line announces.
  if (wait_ms > 0 && std::exchange(at_leisure_, false)) usleep(20'000);
  const auto to_socket = static_cast<int16_t>(sent_ < request_.size() ? POLLIN | POLLOUT : POLLIN);
  std::array<pollfd, 2> ends = {{{socket_.number(), to_socket, 0}, {output_.number(), POLLIN, 0}}};
  if (poll(ends.data(), ends.size(), socket_ ? wait_ms : std::min(wait_ms, 2)) <= 0) return false;
  if ((ends[0].revents & POLLOUT) != 0) {
    const ssize_t sent = send(socket_.number(), &request_[sent_], request_.size() - sent_, MSG_NOSIGNAL);
    if (sent > 0) sent_ += static_cast<size_t>(sent);
  }
  if (ends[1].revents != 0) drain(output_, printed_);
  if (printed_.size() > MiB) printed_.erase(0, printed_.size() - MiB / 2);
  const size_t before = received_.size();
  const bool received = (ends[0].revents & ~POLLOUT) != 0 && drain(socket_, received_);
  at_leisure_ = received && received_.size() - before < 16 * KiB;
  return received;
}

std::optional<std::string> Child::next_line() {
  if (!has_line() && !exchange(100)) {
    // WNOWAIT keeps the id ours until the destructor has signalled its group.
    siginfo_t end{};
    const bool ended = waitid(P_PID, static_cast<id_t>(id_), &end, WEXITED | WNOHANG | WNOWAIT) == 0;
    if (ended && end.si_pid != 0 && !exchange(0)) ending_ = describe(end);
  }
  const size_t end = received_.find('\n', searched_);
  searched_ = end == std::string::npos ? received_.size() : 0;
  if (end == std::string::npos) return std::nullopt;
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { noted_signal = signal; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A closed pipe or a file size limit then shows as a failed write, and the results are still saved.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
}

int interrupt_signal() { return noted_signal; }

}  // namespace clsweep
