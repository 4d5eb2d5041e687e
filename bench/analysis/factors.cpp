#include "analysis/factors.hpp"

#include <set>
#include <unordered_map>

#include "model/text.hpp"

namespace clsweep {
namespace {

// Numbers and shapes by their size, and words after them.
auto order_of_value(const std::string& text) {
  std::vector<double> numbers;
  for (const std::string& part : split(text, 'x')) numbers.push_back(to_double(part).value_or(1e308));
  return std::pair(numbers, text);
}

template <class ValueOf>
Factor factor_of(std::string name, const std::vector<const Result*>& trials, const ValueOf& value_of) {
  std::map<std::string, std::vector<size_t>> users;
  for (size_t trial = 0; trial < trials.size(); ++trial)
    users[value_of(trials[trial]->spec)].push_back(trial);
  std::set<decltype(order_of_value(""))> ascending;
  for (const auto& [value, ignored] : users) ascending.insert(order_of_value(value));
  Factor factor{.name = std::move(name), .levels = std::vector<size_t>(trials.size())};
  for (const auto& [ignored, value] : ascending) {
    for (const size_t trial : users[value]) factor.levels[trial] = factor.values.size();
    factor.values.push_back(value);
    factor.counts.push_back(users[value].size());
  }
  return factor;
}

// Whether trials that agree in `a` and `b` always agree in `factor`.
bool follows_from(const Factor& factor, const Factor& a, const Factor& b) {
  std::unordered_map<size_t, size_t> seen;
  for (size_t trial = 0; trial < factor.levels.size(); ++trial) {
    const size_t pair = a.levels[trial] * b.values.size() + b.levels[trial];
    if (seen.try_emplace(pair, factor.levels[trial]).first->second != factor.levels[trial]) return false;
  }
  return true;
}

// A side is seldom worked out from more than two macros, and with more a few trials would fit by chance.
bool local_follows(const std::vector<Factor>& macros, const std::vector<const Result*>& trials) {
  const auto follows = [&](size_t dimension) {
    const Factor side = factor_of("", trials, [&](const Case& spec) {
      return dimension < spec.local.size() ? std::to_string(spec.local[dimension]) : "";
    });
    for (auto a = macros.begin(); a != macros.end(); ++a) {
      if (std::any_of(a, macros.end(), [&](const Factor& b) { return follows_from(side, *a, b); }))
        return true;
    }
    return side.values.size() == 1;
  };
  return follows(0) && follows(1) && follows(2);
}

void add_or_join(Factor next, std::vector<Factor>& factors) {
  const auto twin = std::find_if(factors.begin(), factors.end(), [&](const Factor& factor) {
    return factor.values.size() == next.values.size() && follows_from(next, factor, factor);
  });
  if (twin == factors.end()) return factors.push_back(std::move(next));
  twin->name += "," + next.name;
  std::map<size_t, size_t> partners;
  for (size_t trial = 0; trial < next.levels.size(); ++trial)
    partners[twin->levels[trial]] = next.levels[trial];
  for (const auto& [level, partner] : partners) twin->values[level] += "," + next.values[partner];
}

}  // namespace

std::vector<Factor> factors_of(const std::vector<const Result*>& trials) {
  std::vector<Factor> factors;
  for (const auto& param : trials[0]->spec.params) {
    Factor macro = factor_of(param.first, trials, [&](const Case& spec) {
      const auto found = spec.params.find(param.first);
      return found != spec.params.end() ? found->second : "";
    });
    if (macro.values.size() > 1) add_or_join(std::move(macro), factors);
  }
  if (!local_follows(factors, trials)) {
    factors.push_back(factor_of("local size", trials, [](const Case& spec) {
      return spec.local.empty() ? "auto" : extent_text(spec.local);
    }));
  }
  return factors;
}

}  // namespace clsweep
