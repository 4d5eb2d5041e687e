#include <gtest/gtest.h>

#include "cli/t1_problem.hpp"
#include "cli/t1_values.hpp"
#include "platform/files.hpp"
#include "samples.hpp"
#include "store/json.hpp"
#include "store/t4.hpp"

namespace clsweep {
namespace {

using T1Texts = std::vector<std::string>;

template <class F>
void expect_format_refusal(const F& call, const std::string& part) {
  try {
    call();
    ADD_FAILURE() << "not refused: " << part;
  } catch (const UsageError& error) {
    EXPECT_NE(std::string(error.what()).find(part), std::string::npos) << error.what();
  }
}

TEST(T1Values, AreWhatPythonGives) {
  for (const auto& [list, values] :
       std::map<std::string, T1Texts>{{"[4, -1, 2*3, 4,]", {"4", "-1", "6"}},
                                      {"1, 2", {"1", "2"}},
                                      {"(8,)", {"8"}},
                                      {"range(3)", {"0", "1", "2"}},
                                      {"[1] + list(range(32, 96+1, 32)) + []", {"1", "32", "64", "96"}},
                                      {"range(5, 0, -2)", {"5", "3", "1"}},
                                      {"[2**i for i in range(1, 6) if i % 2]", {"2", "8", "32"}},
                                      {"[int(7/i)**2 for i in (2, 3)]", {"9", "4"}},
                                      {"[True, False]", {"1", "0"}},
                                      {R"(['float', "a+b"])", {"float", "a+b"}}})
    EXPECT_EQ(t1_values(list, "int"), values) << list;
  EXPECT_EQ(t1_values("[i/2 for i in range(1, 3)] + [1e-5]", "float"), (T1Texts{"0.5", "1.0", "1e-05"}));
}

TEST(T1Values, RefuseAllElse) {
  for (const auto& each : std::map<std::string, std::string>{{"range(10**12)", "more than 10000"},
                                                             {"range(1, 2, 0)", "step is 0"},
                                                             {"range(0)", "no values"},
                                                             {"", "no values"},
                                                             {"[1, 2", "']' is missing"},
                                                             {"[1] * 3", "not a list"},
                                                             {"open('x').read()", "not a list"},
                                                             {"[2^3]", "exclusive or"},
                                                             {"[3/2]", "1.5 is no int"},
                                                             {"['a -w']", "not one word"},
                                                             {std::string(999, '['), "nest"}})
    expect_format_refusal([&] { t1_values(each.first, "int"); }, each.second);
}

class T1Problem : public testing::Test {
 protected:
  void read() {
    replace_file(folder.path() / "k.cl", "");
    tune.path = folder.path() / "problem.json";
    replace_file(tune.path, problem.dump());
    read_problem(tune, options, warnings);
  }
  void expect_refusal(const std::string& part) {
    tune = {};
    expect_format_refusal([&] { read(); }, part);
  }

  ScratchFolder folder;
  TuneArguments tune;
  OptionValues options;
  T1Texts warnings;
  Json problem = Json::parse(R"json({
    "ConfigurationSpace": {
      "TuningParameters": [{"Name": "T", "Type": "uint", "Values": "[2, 4]"},
                           {"Name": "L", "Type": "uint", "Values": [8, 16]}],
      "Conditions": [{"Parameters": ["L", "T"], "Expression": "L / T > 2"}]},
    "Budget": [{"Type": "TuningDuration", "BudgetValue": 60}, {"Type": "ConfigurationCount", "BudgetValue": 3}],
    "Search": {"Name": "Random"},
    "KernelSpecification": {
      "Language": "OpenCL", "KernelName": "k", "KernelFile": "k.cl", "CompilerOptions": ["-D N=1", "-cl-mad-enable"],
      "GlobalSize": {"X": "512 // T", "Y": "6"}, "LocalSize": {"X": "L"},
      "Arguments": [
        {"Type": "float4", "Size": 10, "FillType": "Random", "FillValue": 40, "MemoryType": "Vector"},
        {"Type": "int64", "FillValue": 9007199254740993, "MemoryType": "Scalar"},
        {"Name": "out", "Type": "int8", "Size": "max(T)*3", "FillValue": 0, "MemoryType": "Vector"},
        {"Type": "float", "Size": "L", "MemoryType": "Local"}],
      "ReferenceArguments": [{"Name": "r", "TargetName": "out", "FillType": "BinaryRaw", "DataSource": "r.bin",
                              "ValidationThreshold": 0.5}]}})json");
  Json& kernel = problem["KernelSpecification"];
};

TEST_F(T1Problem, BecomesOptions) {
  read();
  EXPECT_EQ(tune.path, folder.path() / "k.cl");
  EXPECT_EQ(tune.macros, (T1Texts{"T=2,4", "L=8,16"}));
  EXPECT_EQ(tune.conditions, T1Texts{"L *1.0/ T > 2"});
  EXPECT_EQ(tune.arguments, (T1Texts{"0=random(0,40)", "1=9007199254740993", "2=0"}));
  EXPECT_EQ(tune.lengths,
            (T1Texts{"0=(10*4+lanes-1)//lanes", "2=(((4)*3)+lanes-1)//lanes", "3=((L)+lanes-1)//lanes"}));
  EXPECT_EQ(tune.expected, T1Texts{"2=raw:" + (folder.path() / "r.bin").string()});
  EXPECT_EQ(tune.values, (OptionValues{{"kernel", "k"},
                                       {"global", "[512 // T,6]"},
                                       {"build-options", "-DN=1 -cl-mad-enable"},
                                       {"atol", "0.5"},
                                       {"rtol", "0"}}));
  EXPECT_EQ(
      options,
      (OptionValues{
          {"sizes", "256x6"}, {"local", "[L,1]"}, {"budget", "60"}, {"trials", "3"}, {"search", "random"}}));
  EXPECT_EQ(warnings, T1Texts{});
}

TEST_F(T1Problem, YieldsToTheCommandLine) {
  kernel["Arguments"][2]["FillType"] = "Script";
  tune = {.arguments = {"0=1", "out=a.npy"}, .macros = {"-DT=4"}};
  options = {{"trials", "9"}, {"local", "4x2"}};
  read();
  EXPECT_EQ(tune.macros, (T1Texts{"-DT=4", "L=8,16"}));
  EXPECT_EQ(tune.arguments, (T1Texts{"0=1", "out=a.npy", "1=9007199254740993"}));
  EXPECT_EQ(options.at("trials") + " " + options.at("local") + " " + options.at("sizes"), "9 4x2 256x6");
}

TEST_F(T1Problem, CountsGroupsAsCudaDoes) {
  kernel["GlobalSizeType"] = "CUDA";
  read();
  EXPECT_EQ(tune.values.at("global") + " " + options.at("sizes"), "[(512 // T)*L,6] 4096x6");
}

TEST_F(T1Problem, DividesAProblemSizeAsKernelTunerDoes) {
  kernel["ProblemSize"] = {1000, 1, 1};
  kernel["GridDivX"] = {"L", "T"};
  kernel["Arguments"][0]["Size"] = "ProblemSize[0]*ProblemSize[2]";
  options["sizes"] = "77";
  read();
  EXPECT_EQ(tune.values.at("global") + " " + options.at("local"), "[(ceil(size_x*1.0/(L*T)))*L] [L]");
  EXPECT_EQ(tune.lengths[0], "0=((size_x*1)*4+lanes-1)//lanes");
}

TEST_F(T1Problem, GivesACompilerOnlyPlainOptions) {
  kernel["CompilerOptions"] = {"-w -fplugin=x.so", "@more"};
  read();
  EXPECT_EQ(tune.values.at("build-options"), "-w");
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_NE(warnings[0].find("left out: -fplugin=x.so @more"), std::string::npos);
}

TEST_F(T1Problem, IsRefusedWithThePlaceAndTheFix) {
  kernel["Arguments"][2]["FillType"] = "Generator";
  expect_refusal("Arguments[2]: clsweep does not make a 'Generator' fill");
  kernel["Arguments"][0]["Type"] = "custom";
  expect_refusal("give --arg 0=FILE.npy");
  kernel["GlobalSize"] = 3;
  expect_refusal("GlobalSize: it must be an object");
  kernel["Language"] = "CUDA";
  expect_refusal("the kernel is in CUDA");
  problem = {{"schema_version", "1.0.0"}, {"results", Json::array()}};
  expect_refusal("holds T4 results");
}

TEST(T4Results, AreTheTrialsInOrderAndTellCasesApart) {
  const ScratchFolder folder;
  const std::string path = folder.path() / "t4.json";
  clsweep::Run run{.devices = samples::machine()};
  const auto add = [&](const char* device, uint64_t number, std::optional<Cause> cause) {
    Result& result = run.results.emplace_back(samples::result("k", device, {64}, {8}, 0.002));
    result.spec.params = {{"T", std::to_string(number)}, {"device", "word"}};
    result.spec.trial = Trial{.number = number, .compile_seconds = 0.5};
    if (cause) result.fail(*cause, "why");
  };
  add("cl1.0", 1, Cause::timeout);
  add("cl0.0", 3, Cause::disagreement);
  add("cl0.0", 2, Cause::not_built);
  add("cl0.0", 4, Cause::budget);
  add("cl0.0", 1, std::nullopt);
  write_t4(path, {}, run);
  const Json results = Json::parse(read_file(path, MiB))["results"];
  T1Texts verdicts;
  for (const Json& result : results) {
    verdicts.push_back(result["invalidity"]);
    EXPECT_EQ(result["times"]["runtimes"].empty(), verdicts.size() > 1);
    EXPECT_EQ(result["correctness"], verdicts.size() > 1 ? 0 : 1);
  }
  EXPECT_EQ(verdicts, (T1Texts{"correct", "compile", "correctness", "timeout"}));
  EXPECT_EQ(results[0]["configuration"].dump(),
            R"({"T":1,"device":"word","local_size_x":8,"_device":"cl0.0"})");
  EXPECT_EQ(results[0]["measurements"][0]["value"], 2);
  EXPECT_EQ(results[0]["times"]["compilation_time"], 500);

  EXPECT_NO_THROW(require_t4_place(path));
  replace_file(path, R"({"results": [{"mine": 1}]})");
  expect_format_refusal([&] { require_t4_place(path); }, "is not a T4 file");
}

}  // namespace
}  // namespace clsweep
