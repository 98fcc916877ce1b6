//! Builds libheddle with CMake, unless `HEDDLE_LIB_DIR` names a folder that holds one.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const LIBRARY: &str = concat!("libheddle.so.", env!("CARGO_PKG_VERSION_MAJOR"));

fn setting(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn from_cargo(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("cargo's {name}: {error}"))
}

fn run(cmake: &mut Command) -> Result<(), String> {
    let problem = match cmake.stdout(std::io::stderr()).status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => status.to_string(),
        Err(error) => error.to_string(),
    };
    Err(format!(
        "{cmake:?} failed: {problem}.\nBuilding libheddle needs CMake, Ninja, a C++20 compiler, fmt and \
         nlohmann-json. Install them, or set HEDDLE_LIB_DIR to a folder that holds {LIBRARY}."
    ))
}

fn build() -> Result<PathBuf, String> {
    // In the repository `native` holds links to the root's files, and a packaged crate holds copies of them.
    let project = Path::new(&from_cargo("CARGO_MANIFEST_DIR")).join("native/CMakeLists.txt");
    let mut root = project.canonicalize().map_err(|error| {
        format!("can't read {project:?}: {error}. Set HEDDLE_LIB_DIR to a folder that holds {LIBRARY}.")
    })?;
    root.pop();
    for input in ["CMakeLists.txt", "cmake", "include", "src"] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    let folder = Path::new(&from_cargo("OUT_DIR")).join("build");
    // Each architecture compiles every GPU kernel again, and only a release build is likely to be shipped.
    let unless_chosen = if from_cargo("PROFILE") == "release" { "" } else { "native" };
    let architectures = setting("CUDAARCHS").unwrap_or(unless_chosen.into());
    run(Command::new("cmake")
        .arg(format!("-DCMAKE_CUDA_ARCHITECTURES={architectures}"))
        .args(["--fresh", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release", "-DHEDDLE_MPI=OFF"])
        .args(["COMMAND", "TESTS", "EXAMPLES", "BENCH"].map(|part| format!("-DHEDDLE_BUILD_{part}=OFF")))
        .args(setting("HEDDLE_CMAKE_ARGS").unwrap_or_default().split_whitespace())
        .args([Path::new("-S"), &root, Path::new("-B"), &folder]))?;
    run(Command::new("cmake").arg("--build").arg(&folder).args(["--parallel", &from_cargo("NUM_JOBS")]))?;
    Ok(folder.join("lib"))
}

fn library_folder() -> Result<PathBuf, String> {
    let Some(folder) = setting("HEDDLE_LIB_DIR").map(PathBuf::from) else { return build() };
    // Cargo runs this in the crate's folder, not in the one that the user typed the path in.
    if folder.is_absolute() && folder.join(LIBRARY).is_file() {
        return Ok(folder);
    }
    Err(format!(
        "HEDDLE_LIB_DIR is {folder:?}, which is not the absolute path of a folder that holds {LIBRARY}."
    ))
}

fn main() -> ExitCode {
    match library_folder() {
        Ok(folder) => {
            println!("cargo::rustc-env=HEDDLE_LIBRARY={LIBRARY}");
            println!("cargo::rustc-env=HEDDLE_BUILT_IN={}", folder.display());
            println!("cargo::metadata=lib_dir={}", folder.display());
            ExitCode::SUCCESS
        }
        Err(problem) => {
            eprintln!("heddle: {problem}");
            ExitCode::FAILURE
        }
    }
}
