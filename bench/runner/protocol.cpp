#include "runner/protocol.hpp"

#include "store/json.hpp"

namespace clsweep {

template <class F>
void fields(const F& field, Sampling& sampling) {
  field("seed", sampling.seed);
  field("repetitions", sampling.repetitions);
  field("launches_per_sample", sampling.launches_per_sample);
  field("sample_seconds", sampling.sample_seconds);
  field("warm_up_seconds", sampling.warm_up_seconds);
  field("case_seconds", sampling.case_seconds);
  field("timeout_seconds", sampling.timeout_seconds);
  field("short_search", sampling.short_search);
}

template <class F>
void fields(const F& field, Axis& axis) {
  field("name", axis.name);
  field("values", axis.values);
  field("same_arrays", axis.same_arrays);
}

template <class F>
void fields(const F& field, Parameter& parameter) {
  field("name", parameter.name);
  field("type", parameter.type);
  field("space", parameter.space);
  field("is_const", parameter.is_const);
}

template <class F>
void fields(const F& field, Signature& signature) {
  field("kernel", signature.kernel);
  field("parameters", signature.parameters);
  field("required_local", signature.required_local);
  field("failure", signature.failure);
}

template <class F>
void fields(const F& field, UserKernel& user) {
  field("path", user.path);
  field("kernel", user.kernel);
  field("arguments", user.arguments);
  field("lengths", user.lengths);
  field("expected", user.expected);
  field("reductions", user.reductions);
  field("macros", user.macros);
  field("build_options", user.build_options);
  field("pad", user.pad);
  field("rtol", user.rtol);
  field("atol", user.atol);
  field("bytes_per_element", user.bytes_per_element);
  field("ops_per_element", user.ops_per_element);
  field("dimensions", user.dimensions);
  field("scratch", user.scratch);
  field("signatures", user.signatures);
}

template <class F>
void fields(const F& field, Kernel& kernel) {
  field("source", kernel.source);
  field("build_options", kernel.build_options);
}

template <class F>
void fields(const F& field, Preparation& preparation) {
  field("work", preparation.work);
  field("choice", preparation.choice);
  field("launch_seconds", preparation.launch_seconds);
  field("sample_seconds", preparation.sample_seconds);
  field("check_seconds", preparation.check_seconds);
}

template <class F>
void fields(const F& field, FinalCheck& check) {
  field("result", check.result);
  field("checked", check.checked);
  field("typical", check.overhead.typical);
  field("least", check.overhead.least);
  field("has_regime", check.has_regime);
  field("probe_agrees", check.probe_agrees);
}

template <class F>
void fields(const F& field, Order& order) {
  field("task", order.task);
  field("known", order.known);
  field("device", order.device);
  field("sampling", order.sampling);
  field("user", order.user);
  field("build_options", order.build_options);
  field("side", order.side);
  field("number", order.number);
  field("spec", order.spec);
  field("choice", order.choice);
  field("samples", order.samples);
  field("offset", order.offset);
  field("programs", order.programs);
}

template <class F>
void fields(const F& field, Message& message) {
  field("last", message.last);
  field("seconds", message.seconds);
  field("error", message.error);
  field("failure", message.failure);
  field("place", message.place);
  field("platform", message.platform);
  field("device", message.device);
  field("hints", message.hints);
  field("signature", message.signature);
  field("elements", message.elements);
  field("preparation", message.preparation);
  field("block", message.block);
  field("check", message.check);
}

std::string order_line(const Order& order) { return json_text(encode(order)) + "\n"; }
std::string message_line(const Message& message) { return json_text(encode(message)) + "\n"; }

Order parse_order(std::string_view line) {
  Order order;
  decode(Json::parse(line), order);
  return order;
}

std::optional<Message> parse_message(std::string_view line) {
  try {
    Message message;
    decode(Json::parse(line), message);
    return message;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace clsweep
