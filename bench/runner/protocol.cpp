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
void fields(const F& field, Order& order) {
  field("task", order.task);
  field("avoid", order.avoid);
  field("device", order.device);
  field("sampling", order.sampling);
  field("heats", order.heats);
  field("samples", order.samples);
  field("user", order.user);
  field("build_options", order.build_options);
  field("offset", order.offset);
}

template <class F>
void fields(const F& field, Message& message) {
  field("topic", message.topic);
  field("index", message.index);
  field("text", message.text);
  field("sample", message.sample);
  field("result", message.result);
  field("device", message.device);
  field("platform", message.platform);
  field("signature", message.signature);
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
