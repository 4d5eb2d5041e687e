// The pieces from which a workload puts its job together.
#pragma once

#include "model/errors.hpp"
#include "model/workload.hpp"
#include "reference/loops.hpp"
#include "reference/random.hpp"

namespace clsweep {

// Calls body(T{}) with the C++ type of `type`.
template <class Body>
auto with_type(Type type, const Body& body) {
  if (type == Type::f16) throw Unsupported("C++20 has no half-precision arithmetic.");
  if (type == Type::f32) return body(float{});
  if (type == Type::f64) return body(double{});
  return body(int32_t{});
}

// The sequence element(0), element(1), ...
template <class Element>
Generator generator_of(Element element) {
  return [element](void* out, uint64_t first, uint64_t count) {
    reference::generate(static_cast<decltype(element(0))*>(out), first, count, element);
  };
}

Array input_array(std::string name, Type type, uint64_t length, Generator contents);
Array output_array(std::string name, Type type, uint64_t length, std::vector<Generator> answers);

// The sequence worked out in the rounding mode that the device declares for the case's type.
Generator as_device_rounds(const Request& request, Generator sequence);

// An output of the case's type, for a device that rounds as it declares, or to nearest.
Array computed_array(const Request& request, std::string name, uint64_t length, const Generator& answer);

// A loop over the request's elements, on its threads and with its schedule.
HostLoop host_loop(const Request& request, HostBody body);

// A job of one step, with its byte and operation counts: the workload's kernel in the requested form or, on
// a host, the loop. The caller adds the arguments.
Job begin_job(const Workload& workload, const Request& request, HostLoop loop);

// A 2D array of i32 as a sequence, from a function that writes a piece of one row.
using RowWriter = std::function<void(int32_t* out, uint64_t x, uint64_t y, uint64_t count)>;
Generator generator_of_rows(uint64_t width, RowWriter write_row);

// A host loop whose only array, of i32, is that sequence.
HostBody host_body_of(Generator sequence);

// A tuned form in which each work-item takes `items` vectors of `width` elements.
Form vector_form(uint64_t width, uint64_t items, const std::vector<std::string>& switches = {},
                 Extent local = {});

// A tuned host loop, without the switches that mean nothing on this host.
Form host_form(const DeviceInfo& device, uint64_t items, std::vector<std::string> switches);

// Candidates for kernels that stream through memory.
std::vector<Form> streaming_forms(const DeviceInfo& device, Type type);

}  // namespace clsweep
