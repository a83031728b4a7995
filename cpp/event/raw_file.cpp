#include "event/raw_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <stdexcept>
#include <system_error>

#include "common/hash.hpp"

namespace spinodal {
namespace {

using Json = nlohmann::ordered_json;

/// Raise it whenever a structure that is stored changes.
constexpr int raw_version = 1;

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

/// Calls read(header, file), and turns any sign of damage into one message.
void with_raw_file(const std::filesystem::path& path, auto&& read) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  std::getline(file, line);
  const std::string damaged = path.string() + " is damaged, or is not a raw file of spinodal-sim";
  try {
    const Json header = Json::parse(line);
    if (header.at("raw_version") != raw_version) {
      throw std::invalid_argument(path.string() + " must be finished by the version that wrote it");
    }
    read(header, file);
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

void write_raw_file(const std::filesystem::path& path, const RawHeader& header,
                    const std::vector<std::string>& states) {
  Json line{{"raw_version", raw_version},
            {"settings", Json::parse(header.settings)},
            {"eos_checksums", Json::parse(header.eos_checksums)},
            {"elab", header.elab},
            {"events", header.events}};
  for (const std::string& state : states) line["states"].push_back({state.size(), digest(state)});

  // Two jobs, even on two machines, may be writing the same events.
  const std::string unfinished =
      path.string() + "." + std::to_string(std::random_device()()) + ".unfinished";
  std::ofstream file(unfinished, std::ios::binary);
  file << line << '\n';
  for (const std::string& state : states) file << state;
  file.close();
  const int descriptor = file ? open(unfinished.c_str(), O_RDONLY) : -1;
  const bool written = descriptor >= 0 && fsync(descriptor) == 0;
  const int cause = errno;
  if (descriptor >= 0) close(descriptor);
  if (!written) {
    std::filesystem::remove(unfinished);
    throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
  }
  std::filesystem::rename(unfinished, path);
}

RawHeader read_raw_header(const std::filesystem::path& path) {
  RawHeader found;
  with_raw_file(path, [&](const Json& header, std::istream& /*file*/) {
    found = {header.at("settings").dump(), header.at("eos_checksums").dump(), header.at("elab"),
             header.at("events")};
  });
  return found;
}

void replay_raw_file(const std::filesystem::path& path,
                     const std::function<void(std::int64_t)>& on_state, const EventSink& sink) {
  with_raw_file(path, [&](const Json& header, std::istream& file) {
    for (std::size_t i = 0; i < header.at("events").size(); ++i) {
      const Json& state = header.at("states").at(i);
      std::string bytes(
          std::min(state.at(0).get<std::uintmax_t>(), std::filesystem::file_size(path)), '\0');
      if (!file.read(bytes.data(), bytes.size()) || state.at(1) != digest(bytes)) {
        throw std::out_of_range("a state differs from its digest");
      }
      on_state(header["events"][i]);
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
