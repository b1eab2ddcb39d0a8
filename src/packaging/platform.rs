//! Platform tags, and what they promise of a system.

/// The list of PEP 599, and what auditwheel has added to it.
#[rustfmt::skip]
const ON_EVERY_MANYLINUX: [&str; 22] = [
    "libGL.so.1", "libICE.so.6", "libSM.so.6", "libX11.so.6", "libXext.so.6", "libXrender.so.1",
    "libanl.so.1", "libatomic.so.1", "libc.so.6", "libdl.so.2", "libgcc_s.so.1", "libglib-2.0.so.0",
    "libgobject-2.0.so.0", "libgthread-2.0.so.0", "libm.so.6", "libnsl.so.1", "libpthread.so.0",
    "libresolv.so.2", "librt.so.1", "libstdc++.so.6", "libutil.so.1", "libz.so.1",
];

/// A tag that names the oldest system that it runs on, such as `manylinux_2_17_x86_64`.
#[derive(PartialEq, Eq)]
pub struct Platform<'a> {
    pub family: &'a str,
    /// A thousand times the major number, plus the minor.
    version: u32,
    pub arch: &'a str,
}

impl<'a> Platform<'a> {
    pub fn parse(tag: &'a str) -> Option<Self> {
        let (family, rest) = tag.split_once('_')?;
        // PEP 600 gives the glibc versions that the older names stand for.
        let legacy =
            |minor: u32| Some(Self { family: "manylinux", version: 2000 + minor, arch: rest });
        match family {
            "manylinux1" => legacy(5),
            "manylinux2010" => legacy(12),
            "manylinux2014" => legacy(17),
            _ => {
                let (major, rest) = rest.split_once('_')?;
                let (minor, arch) = rest.split_once('_')?;
                let number = |text: &str| text.parse::<u8>().ok().map(u32::from);
                Some(Self { family, version: number(major)? * 1000 + number(minor)?, arch })
            }
        }
    }

    /// How far back `offered` lies among the tags that run here, if it does run here.
    pub fn distance_to(&self, offered: &Self) -> Option<u32> {
        if self.family != offered.family {
            return None;
        }
        let arches: &[&str] = match (self.family, self.arch) {
            ("macosx", "x86_64") => {
                &["x86_64", "intel", "fat64", "fat32", "universal2", "universal"]
            }
            ("macosx", "arm64") => &["arm64", "universal2"],
            _ => &[self.arch],
        };
        let arch = arches.iter().position(|arch| *arch == offered.arch)?;
        Some(self.version.checked_sub(offered.version)? * 8 + arch as u32)
    }

    /// The major and minor number of the C library, or of macOS.
    pub fn version(&self) -> (u32, u32) {
        (self.version / 1000, self.version % 1000)
    }

    /// The oldest Linux among a wheel's tags, which is the one that promises the most.
    pub fn oldest_linux(tags: &'a [String]) -> Option<Self> {
        let platforms = tags.iter().filter_map(|tag| Self::parse(tag.rsplit('-').next()?));
        platforms
            .filter(|platform| matches!(platform.family, "manylinux" | "musllinux"))
            .min_by_key(|platform| (platform.family, platform.version))
    }

    /// Whether every system of this tag has the symbols of this version of glibc.
    pub fn has_glibc(&self, needed: (u32, u32)) -> bool {
        // The glibc 2.17 of CentOS 7 has symbols marked 2.18 there, and auditwheel allows them.
        let is_backported =
            self.arch == "aarch64" && (self.version(), needed) == ((2, 17), (2, 18));
        needed <= self.version() || is_backported
    }

    /// Whether a wheel may count on the system for this library, by auditwheel's policy.
    pub fn has_library(&self, name: &str) -> bool {
        if self.family == "musllinux" {
            return matches!(name, "libc.so" | "libz.so.1")
                || name.starts_with("libc.musl-")
                || name.starts_with("ld-musl-");
        }
        match name {
            "libexpat.so.1" => self.version() >= (2, 12),
            "libmvec.so.1" => self.version() >= (2, 24),
            "ld64.so.1" | "ld64.so.2" => true,
            _ => name.starts_with("ld-linux") || ON_EVERY_MANYLINUX.contains(&name),
        }
    }
}

/// A platform tag without the system's version, which builders raise and respell all the time.
pub fn systems(platform: &str) -> Vec<String> {
    for family in ["manylinux", "musllinux", "macosx", "ios", "android"] {
        let Some(rest) = platform.strip_prefix(family) else { continue };
        let architectures = match rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_')
        {
            "universal2" => vec!["x86_64", "arm64"],
            "universal" | "intel" | "fat64" | "fat3" => vec!["x86_64"],
            one => vec![one],
        };
        return architectures.into_iter().map(|one| format!("{family}_{one}")).collect();
    }
    vec![platform.to_owned()]
}
