//! Streams that the library would unpack without end, or only in part. A full memory cannot be
//! caught, and any site can send a PDF, so these are looked for beforehand.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::{DeflateDecoder, ZlibDecoder};
use foldhash::HashSet;
use hayro_interpret::hayro_syntax::object::{Name, ObjectIdentifier, Stream};
use hayro_interpret::hayro_syntax::{Filter, Pdf};

use crate::Error;

pub(super) const LARGEST_STREAM: u64 = 256 << 20;
pub(super) const MOST_UNPACKED: u64 = 4 << 30;
const MOST_LAYERS: usize = 4;

/// Those that break off or fail their checksum. The library would give their beginning, or noise.
pub(super) type BrokenStreams = HashSet<ObjectIdentifier>;

/// Goes by the bytes, since loading already unpacks some streams.
pub(super) fn check_bytes(file: &[u8]) -> Result<(), Error> {
    let mut total = 0;
    let starts = memchr::memmem::find_iter(file, b"stream");
    let mut streams =
        starts.filter_map(|at| Some(file.get(at + b"stream".len()..)?.trim_ascii_start()));
    streams.try_for_each(|stream| count(stream, &mut total))
}

/// Sees what encryption or ASCII85 hid in the bytes. Pictures are never unpacked.
pub(super) fn check_streams(pdf: &Pdf) -> Result<BrokenStreams, Error> {
    let (mut total, mut broken) = (0, BrokenStreams::default());
    let is_picture = |stream: &Stream<'_>| {
        stream.dict().get::<Name<'_>>(b"Subtype").as_deref() == Some(b"Image")
    };
    let streams = pdf.objects().into_iter().filter_map(|object| object.into_stream());
    for stream in streams.filter(|stream| !is_picture(stream)) {
        let packed = match stream.filters().as_slice() {
            [Filter::FlateDecode, ..] => stream.raw_data(),
            [Filter::Ascii85Decode, Filter::FlateDecode, ..] => {
                from_ascii85(&stream.raw_data()).into()
            }
            _ => continue,
        };
        count(&packed, &mut total)?;
        if !is_whole(&packed) {
            broken.insert(stream.obj_id());
        }
    }
    Ok(broken)
}

fn count(stream: &[u8], total: &mut u64) -> Result<(), Error> {
    let size = unpacked_size(stream);
    *total += size;
    if size > LARGEST_STREAM || *total > MOST_UNPACKED { Err(Error::SwollenPdf) } else { Ok(()) }
}

fn has_header(bytes: &[u8]) -> bool {
    matches!(*bytes, [method, flags, ..] if method & 0x0f == 8 && u16::from_be_bytes([method, flags]) % 31 == 0)
}

/// The library takes a stream with or without its header.
fn unpacking<'a>(mut packed: Box<dyn BufRead + 'a>) -> Box<dyn BufRead + 'a> {
    if packed.fill_buf().is_ok_and(has_header) {
        packed.consume(2);
    }
    Box::new(BufReader::new(DeflateDecoder::new(packed)))
}

/// Of the largest layer, if it is packed several times. Counting stops just past the limit.
fn unpacked_size(stream: &[u8]) -> u64 {
    let mut largest = 0;
    for layers in 1..=MOST_LAYERS {
        let unpacked =
            (0..layers).fold(Box::new(stream) as Box<dyn BufRead>, |it, _| unpacking(it));
        let mut rest = unpacked.take(LARGEST_STREAM + 1);
        let has_another = rest.fill_buf().is_ok_and(has_header);
        let _ = io::copy(&mut rest, &mut io::sink());
        largest = largest.max(LARGEST_STREAM + 1 - rest.limit());
        if !has_another {
            return largest;
        }
    }
    LARGEST_STREAM + 1
}

/// Some programs leave the checksum out, which is no damage.
fn is_whole(packed: &[u8]) -> bool {
    let ends = || io::copy(&mut unpacking(Box::new(packed)), &mut io::sink()).is_ok();
    if !has_header(packed) {
        return packed.trim_ascii().is_empty() || ends();
    }
    match io::copy(&mut ZlibDecoder::new(packed), &mut io::sink()) {
        Ok(_) => true,
        Err(error) => error.kind() == io::ErrorKind::UnexpectedEof && ends(),
    }
}

/// The library undoes a stream's filters only all at once.
fn from_ascii85(text: &[u8]) -> Vec<u8> {
    let digits = text.iter().take_while(|&&it| it != b'~').flat_map(|&it| match it {
        b'z' => std::iter::repeat_n(0, 5),
        b'!'..=b'u' => std::iter::repeat_n(it - b'!', 1),
        _ => std::iter::repeat_n(0, 0),
    });
    let bytes = |group: &[u8]| {
        let padded = group.iter().copied().chain([84; 4]).take(5);
        let value = padded.fold(0u32, |sum, it| sum.wrapping_mul(85).wrapping_add(it.into()));
        value.to_be_bytes().into_iter().take(group.len() - 1)
    };
    digits.collect::<Vec<_>>().chunks(5).flat_map(bytes).collect()
}
