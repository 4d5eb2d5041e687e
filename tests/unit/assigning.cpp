#include <gtest/gtest.h>

#include "model/kernel_text.hpp"

namespace clsweep {
namespace {

bool only_assigns_out(const std::string& body) {
  return is_only_assigned_to("kernel void k(global int* restrict out, global int* in) {" + body + "}", "out");
}

TEST(OnlyAssigned, HoldsForPlainStores) {
  for (const char* body : {"out[i] = 1;", "out[in[i]] = -1; out[0]=2;", "out[i].v[2].x = in[i];"})
    EXPECT_TRUE(only_assigns_out(body)) << body;
}

TEST(OnlyAssigned, FailsForWhateverMayRead) {
  for (const char* read : {"out[i] += 1;", "out[i]++;", "if (out[i] == 1) f();", "in[i] = out[i];", "f(out);",
                           "f(*out);", "f(2 * *out, 1);", "out[out[i]] = 1;", "p = out + 1;", "f(&out[i]);"})
    EXPECT_FALSE(only_assigns_out(std::string("out[0] = 1;") + read)) << read;
  EXPECT_FALSE(only_assigns_out("STORE(1);"));
}

}  // namespace
}  // namespace clsweep
