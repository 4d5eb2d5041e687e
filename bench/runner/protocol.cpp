#include "runner/protocol.hpp"

#include "store/checkup_json.hpp"

namespace clsweep {

CLSWEEP_FIELDS(Sampling, seed, repetitions, launches_per_sample, sample_seconds, warm_up_seconds,
               warm_up_launches, case_seconds, timeout_seconds, short_search)
CLSWEEP_FIELDS(Axis, name, values, same_arrays)
CLSWEEP_FIELDS(Member, name, type, lanes, count, offset)
CLSWEEP_FIELDS(Parameter, name, type, space, is_const, is_write_only, struct_bytes, members, image_functions,
               obstacle)
CLSWEEP_FIELDS(Signature, kernel, parameters, required_local, dimensions, digest, failure)
CLSWEEP_FIELDS(UserKernel, path, kernel, arguments, lengths, expected, reductions, ignored, macros, global,
               local, conditions, build_options, pad, rtol, atol, bytes_per_element, ops_per_element,
               dimensions, include_options, scratch, recalled, signatures)
CLSWEEP_FIELDS(Written, cells, unchanged)
CLSWEEP_FIELDS(Kernel, source, build_options, ptx_target)
CLSWEEP_FIELDS(MeteredStretch, seconds, watts, launches_per_second, is_counted)
CLSWEEP_FIELDS(Preparation, work, choice, launch_seconds, sample_seconds, check_seconds)

template <class F>
void fields(const F& field, FinalCheck& check) {
  field("result", check.result);
  field("checked", check.checked);
  field("typical", check.overhead.typical);
  field("least", check.overhead.least);
  field("has_regime", check.has_regime);
  field("probe_agrees", check.probe_agrees);
}

CLSWEEP_FIELDS(Order, task, known, device, sampling, user, build_options, with_dimensions, signature, lead,
               side, number, spec, choice, samples, offset, programs, share, sensors, seconds, point_seconds,
               renews_burst)
CLSWEEP_FIELDS(Message, last, seconds, error, failure, place, platform, device, hints, signature, elements,
               written, metrics, has_meter, stretch, preparation, block, check, sensors, memory, soak)

std::string parameter_text(const Parameter& parameter) { return json_text(encode(parameter)); }

Parameter parse_parameter(std::string_view text) {
  Parameter parameter;
  decode(Json::parse(text), parameter);
  return parameter;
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
