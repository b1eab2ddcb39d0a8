//! Writes zips field by field, including those that no honest writer would.

#[derive(Clone)]
pub struct Header {
    pub name: Vec<u8>,
    pub flags: u16,
    pub method: u16,
    pub crc: u32,
    pub compressed_size: u32,
    pub size: u32,
    pub extra: Vec<u8>,
}

#[derive(Clone)]
pub struct RawMember {
    pub local: Header,
    pub central: Header,
    pub data: Vec<u8>,
    pub is_listed: bool,
}

impl RawMember {
    pub fn stored(name: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Self {
        let (name, data) = (name.as_ref().to_vec(), content.as_ref().to_vec());
        let size = data.len() as u32;
        let header = Header {
            name,
            flags: 0,
            method: 0,
            crc: crc32fast::hash(&data),
            compressed_size: size,
            size,
            extra: Vec::new(),
        };
        Self { local: header.clone(), central: header, data, is_listed: true }
    }

    /// A member that declares `content`, and holds `data` as its compressed form.
    pub fn packed(name: &str, content: &[u8], method: u16, data: &[u8]) -> Self {
        let member = Self::stored(name, content)
            .both(|header| (header.method, header.compressed_size) = (method, data.len() as u32));
        Self { data: data.to_vec(), ..member }
    }

    pub fn local(mut self, change: impl Fn(&mut Header)) -> Self {
        change(&mut self.local);
        self
    }

    pub fn both(mut self, change: impl Fn(&mut Header)) -> Self {
        change(&mut self.central);
        self.local(change)
    }
}

impl Header {
    /// The fields that both kinds of header share, from "version needed" to "extra length".
    fn shared_fields(&self) -> Vec<u8> {
        let mut fields = [20, self.flags, self.method, 0, 0x21].map(u16::to_le_bytes).concat();
        fields.extend([self.crc, self.compressed_size, self.size].map(u32::to_le_bytes).concat());
        fields.extend(
            [self.name.len() as u16, self.extra.len() as u16].map(u16::to_le_bytes).concat(),
        );
        fields
    }
}

pub fn zip(members: &[RawMember]) -> Vec<u8> {
    let (mut out, mut directory) = (Vec::new(), Vec::new());
    for RawMember { local, central, data, is_listed } in members {
        if *is_listed {
            let offset = (out.len() as u32).to_le_bytes();
            let parts: [&[u8]; 6] = [
                b"PK\x01\x02\x14\x03",
                &central.shared_fields(),
                &[0; 10],
                &offset,
                &central.name,
                &central.extra,
            ];
            directory.extend(parts.concat());
        }
        out.extend(
            [&b"PK\x03\x04"[..], &local.shared_fields(), &local.name, &local.extra, data].concat(),
        );
    }
    let count = (members.iter().filter(|member| member.is_listed).count() as u16).to_le_bytes();
    let place = [directory.len() as u32, out.len() as u32].map(u32::to_le_bytes).concat();
    [&out[..], &directory, b"PK\x05\x06\0\0\0\0", &count, &count, &place, b"\0\0"].concat()
}

/// The members, and then the dist-info folder of demo 1.0.
pub fn wheel(members: &[RawMember]) -> Vec<u8> {
    let dist_info = [
        RawMember::stored(
            "demo-1.0.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: demo\nVersion: 1.0\n",
        ),
        RawMember::stored(
            "demo-1.0.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        ),
    ];
    zip(&[members, &dist_info].concat())
}
