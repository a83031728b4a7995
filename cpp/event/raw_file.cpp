#include "event/raw_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <system_error>

#include "common/hash.hpp"

namespace spinodal {
namespace {

using Json = nlohmann::ordered_json;

/// Raise it whenever a structure that is stored changes.
constexpr int raw_version = 2;
/// Version 1 has the same records, and its index in the line of JSON.
constexpr int first_raw_version = 1;
constexpr std::size_t index_entries = 1000;

/// At a multiple of its size, an entry lies within one sector, which is written whole or not at
/// all.
struct IndexEntry {
  std::int64_t event;
  std::uint64_t size, digest, seal;

  /// The index ends at the first entry that does not have this seal.
  [[nodiscard]] std::uint64_t expected_seal() const {
    return Hash().add(event).add(size).add(digest).value();
  }
};

/// The one list of what each record holds, for writing and for reading.
void transfer(auto& archive, EvolvedEvent& event) {
  archive.items(event.eos);
  archive.value(event.summary);
  archive.items(event.image);
  archive.items(event.surface);
}

void transfer(auto& archive, Sample& sample) {
  archive.value(sample.test_particles);
  archive.value(sample.number);
  archive.value(sample.decay_seed);
  archive.items(sample.hadrons);
}

struct Writer {
  std::string& bytes;

  void value(const auto& plain) {
    bytes.append(reinterpret_cast<const char*>(&plain), sizeof plain);
  }
  void items(const auto& list) {
    value(static_cast<std::uint64_t>(list.size()));
    bytes.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof list[0]);
  }
};

struct Reader {
  std::string_view bytes;

  void take(void* to, std::size_t count, std::size_t size) {
    if (count > 0) std::memcpy(to, bytes.data(), count * size);
    bytes.remove_prefix(count * size);
  }
  void require(std::size_t count, std::size_t size) const {
    if (count > bytes.size() / size) throw std::out_of_range("a record runs past its end");
  }
  void value(auto& plain) {
    require(1, sizeof plain);
    take(&plain, 1, sizeof plain);
  }
  void items(auto& list) {
    std::uint64_t count = 0;
    value(count);
    require(count, sizeof list[0]);
    list.resize(count);
    take(list.data(), count, sizeof list[0]);
  }
};

std::uint64_t digest(std::string_view bytes) {
  Hash hash;
  for (Reader reader{bytes}; reader.bytes.size() >= 8;) {
    std::uint64_t word = 0;
    reader.value(word);
    hash.add(word);
  }
  return hash.add(bytes.substr(bytes.size() / 8 * 8)).value();
}

/// Leaves `file` at the first state.
std::vector<IndexEntry> read_index(const Json& header, std::istream& file) {
  std::vector<IndexEntry> index;
  if (header.at("raw_version") == first_raw_version) {
    for (const Json& state : header.at("states")) {
      index.push_back({header.at("events").at(index.size()), state.at(0), state.at(1), 0});
    }
    return index;
  }
  index.resize(index_entries);
  if (!file.read(reinterpret_cast<char*>(index.data()), index.size() * sizeof index[0])) {
    throw std::out_of_range("the index is cut short");
  }
  const auto sealed = [](const IndexEntry& entry) { return entry.seal == entry.expected_seal(); };
  index.erase(std::ranges::find_if_not(index, sealed), index.end());
  return index;
}

/// Calls read(header, index, file), and turns any sign of damage into one message.
void with_raw_file(const std::filesystem::path& path, auto&& read) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  std::getline(file, line);
  const std::string damaged = path.string() + " is damaged, or is not a raw file of spinodal-sim";
  try {
    const Json header = Json::parse(line);
    if (header.at("raw_version") != raw_version && header["raw_version"] != first_raw_version) {
      throw std::invalid_argument(path.string() + " must be finished by the version that wrote it");
    }
    read(header, read_index(header, file), file);
  } catch (const Json::exception&) {
    throw std::invalid_argument(damaged);
  } catch (const std::out_of_range&) {
    throw std::invalid_argument(damaged);
  }
}

}  // namespace

EventSink raw_sink(std::string& bytes) {
  const auto append = [&bytes](char tag) {
    return [&bytes, tag](auto record) {
      Writer writer{bytes};
      writer.value(tag);
      transfer(writer, record);
    };
  };
  return {append('E'), append('S'), {}};
}

RawWriter::RawWriter(std::filesystem::path path, const RawHeader& header) : path_(std::move(path)) {
  std::string start = Json{
      {"raw_version", raw_version},
      {"settings", Json::parse(header.settings)},
      {"eos_checksums", Json::parse(header.eos_checksums)},
      {"elab",
       header.elab}}.dump();
  start.append(sizeof(IndexEntry) - 1 - start.size() % sizeof(IndexEntry), ' ') += '\n';
  index_offset_ = start.size();
  size_ = start.append(index_entries * sizeof(IndexEntry), '\0').size();

  const std::string unfinished = path_.string() + unfinished_extension;
  descriptor_ = open(unfinished.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
  check(descriptor_ >= 0);
  try {
    write(start, 0);
    sync();
    std::filesystem::rename(unfinished, path_);
  } catch (...) {
    close(descriptor_);
    unlink(unfinished.c_str());
    throw;
  }
}

RawWriter::~RawWriter() { close(descriptor_); }

bool RawWriter::full() const { return states_ == index_entries; }

void RawWriter::add(std::int64_t event, std::string_view state) {
  write(state, size_);
  sync();
  IndexEntry entry{event, state.size(), digest(state), 0};
  entry.seal = entry.expected_seal();
  write({reinterpret_cast<const char*>(&entry), sizeof entry},
        index_offset_ + states_ * sizeof entry);
  ++states_;
  size_ += state.size();
}

void RawWriter::write(std::string_view bytes, std::size_t offset) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(descriptor_, &bytes[done], bytes.size() - done, offset + done);
    check(count > 0);
    done += count;
  }
}

void RawWriter::sync() const { check(fdatasync(descriptor_) == 0); }

void RawWriter::check(bool succeeded) const {
  if (const int cause = errno; !succeeded) {
    throw std::system_error(cause, std::generic_category(), "cannot write " + path_.string());
  }
}

RawHeader read_raw_header(const std::filesystem::path& path) {
  RawHeader found;
  with_raw_file(path, [&](const Json& header, const auto& index, std::istream& /*file*/) {
    found = {
        header.at("settings").dump(), header.at("eos_checksums").dump(), header.at("elab"), {}};
    for (const IndexEntry& entry : index) found.events.push_back(entry.event);
  });
  return found;
}

void replay_raw_file(const std::filesystem::path& path,
                     const std::function<void(std::int64_t)>& on_state, const EventSink& sink) {
  with_raw_file(path, [&](const Json& /*header*/, const auto& index, std::istream& file) {
    for (const IndexEntry& entry : index) {
      std::string bytes(std::min<std::uintmax_t>(entry.size, std::filesystem::file_size(path)),
                        '\0');
      if (!file.read(bytes.data(), bytes.size()) || entry.digest != digest(bytes)) {
        throw std::out_of_range("a state differs from its digest");
      }
      on_state(entry.event);
      for (Reader reader{bytes}; !reader.bytes.empty();) {
        const auto deliver = [&](auto record, const auto& receiver) {
          transfer(reader, record);
          receiver(std::move(record));
        };
        char tag = 0;
        reader.value(tag);
        tag == 'E' ? deliver(EvolvedEvent{}, sink.on_event) : deliver(Sample{}, sink.on_sample);
      }
    }
  });
}

}  // namespace spinodal
