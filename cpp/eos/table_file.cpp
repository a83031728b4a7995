#include "eos/table_file.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <set>
#include <tuple>

#include "eos/refusal.hpp"
#include "eos/table_columns.hpp"

namespace spinodal {
namespace {

constexpr std::uintmax_t max_megabytes = 500;
constexpr std::size_t max_title_lines = 1000, max_line_length = 10'000, max_rows = 10'000'000;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Row {
  double temperature, density, free_energy;
  std::size_t line;
};

std::string contents(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) refuse(error.message());
  if (size > max_megabytes * 1'000'000) refuse("it is larger than ", max_megabytes, " MB");
  std::string text(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
    refuse("it cannot be read");
  }
  return text;
}

/// Takes the first line off `text`. It may end in LF, CR LF or CR.
std::string_view next_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

double number(std::string_view field, std::size_t line) {
  std::string text(field);
  std::erase(text, '"');
  // Fortran writes exponents with a D.
  std::ranges::replace_if(text, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  const char* const last = text.data() + text.size();
  double value = 0;
  const auto [end, error] = std::from_chars(text.data() + text.starts_with('+'), last, value);
  if (error != std::errc() || end != last || !std::isfinite(value)) {
    // The message must be valid text, whatever the file holds.
    std::string shown(field.substr(0, 40));
    std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
    refuse("line ", line, " has '", shown, "' where it takes a finite number");
  }
  return value;
}

/// Takes a file's lines in their order. The header is the last usable one before the first row.
class RowReader {
 public:
  void add(std::string_view text, std::size_t line) {
    if (text.size() > max_line_length) {
      refuse("line ", line, " is longer than ", max_line_length, " characters");
    }
    if (rows_.empty() && take_header(text, line)) return;
    if (!columns_) {
      if (line == max_title_lines) refuse(missing_header_);
      return;
    }
    const std::vector<std::string_view> fields = split_fields(text.substr(0, text.find('#')));
    if (fields.empty()) return;
    if (fields.size() != columns_->count) {
      refuse("line ", line, " has ", fields.size(), " fields, but line ", header_line_, " names ",
             columns_->count,
             " columns. A name must be one word, no field may be empty, and the decimal mark must "
             "be a point");
    }
    if (rows_.size() == max_rows) refuse("it has more than ", max_rows, " rows");
    const auto value = [&](int i) {
      return number(fields[columns_->index[i]], line) * columns_->scale[i];
    };
    rows_.push_back({value(0), value(1), value(2), line});
  }

  std::vector<Row> finish() {
    if (!columns_) refuse(missing_header_);
    if (rows_.empty()) refuse("it has no rows below line ", header_line_);
    return std::move(rows_);
  }

 private:
  bool take_header(std::string_view text, std::size_t line) {
    const std::optional<TableColumns> named = TableColumns::named_in(text);
    if (!named) return false;
    if (named->fault.empty()) {
      columns_ = named;
      header_line_ = line;
    } else {
      missing_header_ = "in line " + std::to_string(line) + ", " + named->fault;
    }
    return true;
  }

  std::optional<TableColumns> columns_;
  std::size_t header_line_ = 0;
  std::string missing_header_ =
      std::string("it must be text in UTF-8, with a line that names the columns, such as: ") +
      TableColumns::example;
  std::vector<Row> rows_;
};

FreeEnergyGrid grid_of(std::vector<Row> rows) {
  std::ranges::sort(
      rows, {}, [](const Row& row) { return std::tie(row.temperature, row.density, row.line); });
  std::set<double> densities;
  for (const Row& row : rows) densities.insert(row.density);

  FreeEnergyGrid grid{{}, {densities.begin(), densities.end()}, {}};
  for (auto row = rows.begin(); row != rows.end();) {
    const double temperature = grid.temperatures.emplace_back(row->temperature);
    for (const double density : grid.densities) {
      const auto is_here = [&] {
        return row != rows.end() && row->temperature == temperature && row->density == density;
      };
      if (!is_here()) {
        refuse("it has no row for ", place(temperature, density),
               ". Every temperature needs the same densities");
      }
      const Row& first = *row;
      for (; is_here(); ++row) {
        if (row->free_energy == first.free_energy) continue;
        refuse("lines ", first.line, " and ", row->line, " differ in f at ",
               place(temperature, density));
      }
      grid.values.push_back(first.free_energy);
    }
  }
  return grid;
}

}  // namespace

FreeEnergyGrid read_table(const std::filesystem::path& path) {
  const std::string whole = contents(path);
  std::string_view text = whole;
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  RowReader reader;
  for (std::size_t line = 1; !text.empty(); ++line) reader.add(next_line(text), line);
  return grid_of(reader.finish());
}

}  // namespace spinodal
