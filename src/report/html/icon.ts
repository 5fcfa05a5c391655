/** A drop with a rising line in it. */
export const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
<path d="M12 1C8 6.5 3.5 10.5 3.5 14.8a8.5 8.3 0 0 0 17 0C20.5 10.5 16 6.5 12 1z" fill="#3b74f0"/>
<path d="m7.3 17.5 3-3.2 2.2 1.7 3.8-4.5" fill="none" stroke="#fff" stroke-width="1.8"
 stroke-linecap="round" stroke-linejoin="round"/>
</svg>`;
