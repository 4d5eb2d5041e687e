#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "platform/files.hpp"

namespace clsweep {

// Changes to the environment. No value removes the variable.
using Environment = std::map<std::string, std::optional<std::string>>;

// `clsweep worker`, connected by a socket that it finds as descriptor 3. What it prints goes elsewhere, so
// that no driver can garble the conversation.
class Child {
 public:
  static constexpr int socket_in_child = 3;

  Child(std::string request, const Environment& changes);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // Kills the child and whatever it started.
  ~Child();

  // The child's next line, or nothing if none came within a moment.
  std::optional<std::string> next_line();

  [[nodiscard]] bool has_line() const { return received_.find('\n', searched_) != std::string::npos; }

  // Once the child has ended and all its lines were taken: how, as in "was killed by SIGSEGV".
  [[nodiscard]] const std::optional<std::string>& ending() const { return ending_; }

  // What the child has printed since the last call, or the end of that.
  std::string take_printed() { return std::exchange(printed_, {}); }

 private:
  bool exchange(int wait_ms);

  pid_t id_ = 0;
  Descriptor socket_;
  Descriptor output_;
  std::string request_;
  size_t sent_ = 0;
  bool at_leisure_ = false;  // the child has little to say
  std::string received_;
  size_t searched_ = 0;  // no line ends before this
  std::string printed_;
  std::optional<std::string> ending_;
};

// From now on SIGINT and SIGTERM are noted instead of ending the process.
void catch_interrupts();

// The signal that was noted, or 0.
int interrupt_signal();

}  // namespace clsweep
