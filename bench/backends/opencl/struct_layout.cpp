#include "backends/opencl/struct_layout.hpp"

#include <fmt/format.h>

namespace clsweep::opencl {
namespace {

constexpr uint64_t most_members = 4096;
constexpr uint64_t most_struct_bytes = MiB;

// Why a struct cannot be given.
struct Obstacle : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A member as the probe finds it in the first element of every array on the way.
struct Probed {
  const Declared* declared = nullptr;
  std::vector<Probed> inner;
  size_t answer = 0;  // where its offset, its size and the size of one element are in the probe's output
};

std::vector<Probed> ask_about(const StructBody& body, const std::string& way,
                              std::vector<std::string>& questions) {
  std::vector<Probed> members;
  for (const Declared& member : body) {
    if (!member.obstacle.empty())
      throw Obstacle(fmt::format("it has {}{}", member.obstacle,
                                 member.name.empty() ? "" : ", " + as_written(member.name)));
    if (questions.size() > 3 * most_members)
      throw Obstacle(fmt::format("it has over {} members", most_members));
    const std::string whole = way + member.name;
    std::string element = whole;
    for (size_t d = 0; d < member.dimensions; ++d) element += "[0]";
    Probed probed{.declared = &member, .answer = questions.size()};
    questions.push_back(fmt::format("(global char*)&{} - (global char*)probe_out", whole));
    questions.push_back(fmt::format("sizeof({})", whole));
    questions.push_back(fmt::format("sizeof({})", element));
    if (member.body) probed.inner = ask_about(*member.body, element + ".", questions);
    members.push_back(std::move(probed));
  }
  return members;
}

struct MemberLister {
  std::span<const cl_uint> answers;
  const TypeResolver& resolve;
  std::vector<Member> members;

  // `shift` is how far the element at hand lies behind the first.
  void add(const std::vector<Probed>& body, const std::string& way, uint64_t shift) {
    for (const Probed& probed : body) {
      const Declared& declared = *probed.declared;
      const std::string name = way + as_written(declared.name);
      const uint64_t bytes = answers[probed.answer + 2];
      const uint64_t count = bytes == 0 ? 0 : answers[probed.answer + 1] / bytes;
      for (uint64_t k = 0; declared.body && k < count; ++k)
        add(probed.inner, declared.dimensions > 0 ? fmt::format("{}[{}].", name, k) : name + ".",
            shift + k * bytes);
      if (declared.body || count == 0) continue;
      const auto format = vector_type(resolve(declared.type));
      if (!format || format->bytes() != bytes)
        throw Obstacle(fmt::format("its member {} has the type '{}'", name, declared.type));
      if (members.size() == most_members) throw Obstacle(fmt::format("it has over {} members", most_members));
      members.push_back({name, format->scalar, format->lanes, count, answers[probed.answer] + shift});
    }
  }
};

}  // namespace

void run_probe(Session& session, const std::string& source, const std::string& options, const char* kernel,
               std::span<std::byte> answer) {
  cl::Kernel probe(session.program(source, options), kernel);
  std::fill(answer.begin(), answer.end(), std::byte{0});
  const cl::Buffer out(session.context, CL_MEM_COPY_HOST_PTR, answer.size(), answer.data());
  probe.setArg(0, out);
  Session::enqueue(session.queue, probe, {.global = {1}});
  session.queue.enqueueReadBuffer(out, CL_TRUE, 0, answer.size(), answer.data());
}

void add_layout(Session& session, const std::string& source, const std::string& options, const Declared& type,
                const TypeResolver& resolve, Parameter& parameter) {
  try {
    std::vector<std::string> questions = {fmt::format("sizeof({})", type.name)};
    const std::vector<Probed> body =
        ask_about(*type.body, fmt::format("((global {}*)probe_out)->", type.name), questions);
    std::string probe = "\nkernel void probe_layout(global uint* probe_out) {\n";
    for (size_t k = 0; k < questions.size(); ++k)
      probe += fmt::format("probe_out[{}] = {};\n", k, questions[k]);
    std::vector<cl_uint> answers(questions.size());
    run_probe(session, source + probe + "}\n", options + " -w", "probe_layout",
              std::as_writable_bytes(std::span(answers)));
    if (answers[0] > most_struct_bytes) throw Obstacle("it is larger than 1 MiB");
    MemberLister lister{answers, resolve};
    lister.add(body, "", 0);
    if (lister.members.empty()) throw Obstacle("it has no members");
    parameter.struct_bytes = answers[0];
    parameter.members = std::move(lister.members);
  } catch (const Obstacle& obstacle) {
    parameter.obstacle = obstacle.what();
  } catch (const BuildFailure&) {
    parameter.obstacle = "its members could not be read from the source";
  }
}

}  // namespace clsweep::opencl
