//! As much HTTP as the page needs: one request and one response on each connection.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

const MOST_HEAD_BYTES: u64 = 64 << 10;
const MOST_BODY_BYTES: u64 = 1 << 20;

/// A request whose body has not been read yet.
pub(super) struct Request<'a> {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    rest: BufReader<&'a TcpStream>,
}

impl<'a> Request<'a> {
    pub(super) fn read(stream: &'a TcpStream) -> Option<Self> {
        let (mut rest, mut head) = (BufReader::new(stream), Vec::new());
        let mut limited = (&mut rest).take(MOST_HEAD_BYTES);
        while limited.read_until(b'\n', &mut head).ok()? > "\r\n".len() {}
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&head).ok().filter(httparse::Status::is_complete)?;
        let owned =
            |header: &httparse::Header| (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into());
        let headers = request.headers.iter().map(owned).collect();
        Some(Self { method: request.method?.to_owned(), path: request.path?.to_owned(), headers, rest })
    }

    /// Every value of a header, whose name is given in lower case.
    pub(super) fn header(&self, name: &str) -> Vec<&str> {
        self.headers.iter().filter(|(other, _)| other == name).map(|(_, value)| value.as_str()).collect()
    }

    /// `None` if it is too large, or shorter than it was said to be.
    pub(super) fn body(&mut self) -> Option<Vec<u8>> {
        let length: u64 = self.header("content-length").first().map_or(Ok(0), |length| length.parse()).ok()?;
        let mut body = vec![0; (length <= MOST_BODY_BYTES).then_some(length as usize)?];
        self.rest.read_exact(&mut body).ok().map(|()| body)
    }
}

pub(super) struct Response {
    status: &'static str,
    media: &'static str,
    body: String,
}

impl Response {
    pub(super) fn ok(media: &'static str, body: String) -> Self {
        Self { status: "200 OK", media, body }
    }

    pub(super) fn refusal(status: &'static str, reason: impl ToString) -> Self {
        Self { status, media: "text/plain", body: reason.to_string() }
    }

    pub(super) fn send(self, mut stream: &TcpStream) -> io::Result<()> {
        let Self { status, media, body } = self;
        let message = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media}; charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\n\
             Cache-Control: no-store\r\nReferrer-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\n\
             X-Frame-Options: DENY\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(message.as_bytes())
    }
}
