// Worker processes and signals.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "platform/environment.hpp"

namespace clsweep {

struct NoSuchProgram : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `clsweep worker`, with a channel for lines of text. What it prints goes elsewhere, so that no driver can
// garble the conversation.
class Child {
 public:
  // `wrapper` is a program from the PATH, with its options, that starts the worker in its own place.
  explicit Child(const Environment& changes, std::vector<std::string> wrapper = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // Kills the child, and waits a little for its memory to be free.
  ~Child();

  void send(std::string line);

  // The child's next line. Nothing if none came in that time, or if a signal or the child's end came first.
  // A child that another program has stopped is woken, and that counts as a pause.
  std::optional<std::string> next_line(double wait_seconds);

  // Once the child has ended and all its lines were taken: how, as in "was killed by signal 11".
  [[nodiscard]] std::optional<std::string> ending() const;

  // What the child has printed since the last call, or the end of that.
  std::string take_printed();

  // A suspended child uses no core, however its libraries' idle threads would spin.
  void suspend();
  void resume();

  // Ends the child and whatever it started, without waiting.
  void kill();

  // What the child and its own children have used. Zero once it has ended: see machine::own_cpu_seconds.
  [[nodiscard]] double cpu_seconds() const;

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

// From now on SIGINT, SIGTERM and SIGHUP are noted instead of ending the process, Ctrl-Z stops the children
// too, and pauses are noted.
void catch_interrupts();

// The signal that was noted, or 0.
int interrupt_signal();

}  // namespace clsweep
