//! Detection of installed GCC, CUDA, ROCm, MSVC, MinGW and Apple SDKs.

pub mod apple_sdk;
pub mod cuda;
pub mod cuda_gpu;
pub mod distribution;
pub mod gcc;
pub mod mingw;
pub mod msvc;
pub mod rocm;
